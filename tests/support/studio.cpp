#include "tests/support/studio.hpp"

#include <algorithm>
#include <cmath>

namespace mote::test {

double greatest_difference(const Rgb& a, const Rgb& b) {
  const Rgb gap = glm::abs(a - b);
  return std::isnan(gap.r + gap.g + gap.b) ? HUGE_VAL : std::max({gap.r, gap.g, gap.b});
}

double greatest_difference(const Picture& a, const Picture& b) {
  double greatest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b.at(i)) greatest = std::max(greatest, greatest_difference(Rgb(a[i]), Rgb(b[i])));
  }
  return greatest;
}

tools::Image image_of(int side, const std::function<Rgba(glm::dvec2)>& paint) {
  tools::Image image = {side, side, {}};
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const Rgba color = paint({(column + 0.5) / side, (row + 0.5) / side});
      for (glm::length_t i = 0; i < 4; ++i)
        image.pixels.push_back(static_cast<std::uint8_t>(std::lround(color[i] * 255)));
    }
  }
  return image;
}

GLuint depth_texture(const std::function<float(glm::dvec2)>& depth) {
  std::vector<float> depths;
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column)
      depths.push_back(depth(glm::dvec2(column, row) + (1 - kSide) / 2.0));
  }
  GLuint texture = 0;
  MOTE_GL(glGenTextures)(1, &texture);
  MOTE_GL(glBindTexture)(GL_TEXTURE_2D, texture);
  MOTE_GL(glTexImage2D)
  (GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, kSide, kSide, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
   depths.data());
  return texture;
}

Studio::Studio(TargetKind target)
    : canvas(kSide, kSide, {target, GetParam()}),
      view{.target = target},
      holds_floats_(target == TargetKind::Hdr) {}

void Studio::draw(const std::string& xml) {
  Playback playback(xml.starts_with("<Effect") ? xml : burst(1, xml));
  draw(playback.start().world);
}

FrameReport Studio::draw(World& world, GlRenderer& with) {
  clear();
  const Result<FrameReport> report = with.draw(world, camera, view);
  EXPECT_TRUE(report) << report.error().message;
  read_back();
  return *report;
}

void Studio::read_back() {
  constexpr std::size_t kPixels = std::size_t{kSide} * kSide;
  picture.clear();
  if (holds_floats_) {
    std::vector<glm::vec4> floats(kPixels);
    MOTE_GL(glReadPixels)(0, 0, kSide, kSide, GL_RGBA, GL_FLOAT, floats.data());
    picture.assign(floats.begin(), floats.end());
  } else {
    std::vector<glm::vec<4, std::uint8_t>> bytes(kPixels);
    MOTE_GL(glReadPixels)(0, 0, kSide, kSide, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
    for (const auto& each : bytes)
      picture.emplace_back(each.r / 255.0, each.g / 255.0, each.b / 255.0, each.a / 255.0);
  }
  EXPECT_EQ(MOTE_GL(glGetError)(), GL_NO_ERROR);
}

void Studio::supply(const std::string& name, const Rgba& color, const TextureOptions& options) {
  const GLuint texture = Canvas::upload(image_of(1, [&](glm::dvec2) { return color; }));
  if (options.linear) {
    const glm::vec4 light(color);
    MOTE_GL(glTexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA16F, 1, 1, 0, GL_RGBA, GL_FLOAT, &light.r);
  }
  renderer.set_texture(name, texture, options);
}

void Studio::expect_pixel(int x, int y, const Rgb& expected) const {
  const Rgb held = holds_floats_ ? expected : glm::clamp(expected, 0.0, 1.0);
  EXPECT_LE(greatest_difference(at(x, y), held), kTolerance)
      << "at " << x << ", " << y << " it is " << show(at(x, y)) << ", not " << show(held);
}

int Studio::covered() const {
  return static_cast<int>(std::ranges::count_if(picture, [&](const Rgba& pixel) {
    return greatest_difference(Rgb(pixel), Rgb(background)) > kTolerance;
  }));
}

}  // namespace mote::test
