// Interleaved emitters, against a software renderer that sorts every particle in the world.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/support/studio.hpp"

namespace mote::test::transparency_tests {
namespace {

using glm::dvec2;
using glm::dvec3;

// Each emitter's. They are linear in u and v, so filtering without mipmaps does not change them.
Rgba texel(std::uint32_t emitter, dvec2 uv) {
  if (emitter == 0) return {1, 0.3 * uv.x, 0.1, 0.6 + 0.2 * uv.y};
  if (emitter == 1) return {0.1, 1 - 0.3 * uv.y, 0.9, 0.8 - 0.2 * uv.x};
  return {0.2, 0.2, 0, 1};
}
constexpr std::uint32_t kAdditiveEmitter = 2;

// A particle on the screen, in pixels.
struct Splat {
  double depth;
  dvec2 center;
  double width;
  Rgba color;
  std::uint32_t emitter;
};

// For a lens of 90°.
std::vector<Splat> far_to_near(World& world, const Camera& camera) {
  std::vector<Splat> splats;
  world.for_each_particle([&](InstanceId, std::uint32_t emitter, const Particle& particle) {
    const dvec3 seen = (position(particle) - camera.position) * glm::dmat3(camera.orientation);
    const double scale = kSide / 2.0 / -seen.z;
    const auto& [r, g, b, a] = particle.color;
    splats.push_back(
        {-seen.z, dvec2(seen) * scale + kSide / 2.0, particle.size * scale, {r, g, b, a}, emitter});
  });
  std::ranges::stable_sort(splats, std::greater(), &Splat::depth);
  return splats;
}

// Nothing where GL has a choice: on a particle's very edge, or between depths that count as equal.
std::optional<Rgb> shade(std::span<const Splat> splats, double x, double y) {
  Rgb pixel = kBackground;
  double behind = HUGE_VAL;
  for (const Splat& splat : splats) {
    const double outside =
        std::max(std::abs(x - splat.center.x), std::abs(y - splat.center.y)) - splat.width / 2;
    if (outside > 0.005) continue;
    if (outside > -0.005 || behind - splat.depth < splat.depth * 0x1p-18) return std::nullopt;
    behind = splat.depth;
    const Rgba source =
        splat.color *
        texel(splat.emitter, dvec2(x - splat.center.x, splat.center.y - y) / splat.width + 0.5);
    pixel = Rgb(source) * source.a + pixel * (splat.emitter == kAdditiveEmitter ? 1 : 1 - source.a);
  }
  return pixel;
}

class Transparency : public Studio {
 protected:
  // Floats, so that the rounding of a dozen layers to bytes does not hide a small fault.
  Transparency() : Studio(TargetKind::Hdr) { view.target = TargetKind::Plain; }

  void orbit(const std::string& more_emitters) {
    for (std::uint32_t emitter = 0; emitter < 3; ++emitter) {
      renderer.set_texture(
          std::to_string(emitter),
          Canvas::upload(image_of(256, [&](dvec2 uv) { return texel(emitter, uv); })));
      MOTE_GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    }
    const auto plume = [](int texture, int x) {
      return fmt::format(
          R"xml(<Emitter><Spawn rate="25"/><InitSphere center="{0} -5 0" radius="3"/><InitVelocity velocity="vec3(-{0}, 5, 0)"/>
          <InitSize size="3 .. 5"/><InitColor color="0.8 0.8 0.8 0.9 .. 1 1 1 1"/><KillAge age="2"/><Billboard texture="{1}"/></Emitter>)xml",
          x, texture);
    };
    Playback playback("<Effect>" + plume(0, 2) + plume(1, -2) + more_emitters + "</Effect>");
    playback.run(2);

    constexpr int kViews = 36;
    double worst = 0;
    int undecided = 0;
    for (int step = 0; step < kViews; ++step) {
      const double angle = 2 * std::numbers::pi * step / kViews;
      camera = Camera::look_at({13 * std::sin(angle), 3, 13 * std::cos(angle)}, {}, {.fov = 90});
      EXPECT_EQ(draw(playback.run(1.0 / 60).world).blocks, 1U);
      ASSERT_GT(covered(), 600);
      const std::vector<Splat> splats = far_to_near(playback.world, camera);
      Picture expected = picture;
      for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) {
          const std::optional<Rgb> pixel = shade(splats, x + 0.5, y + 0.5);
          if (pixel) expected[y * kSide + x] = {*pixel, 1};
          undecided += pixel ? 0 : 1;
        }
      }
      EXPECT_LE(greatest_difference(picture, expected), kTolerance) << "view " << step;
      worst = std::max(worst, greatest_difference(picture, expected));
    }
    EXPECT_LT(undecided, kViews * kSide * kSide / 50);
    RecordProperty("worst", std::to_string(worst * 255));
    RecordProperty("undecided", undecided);
  }
};
MOTE_TEST_ON_GL_AND_ES(Transparency);

TEST_P(Transparency, TwoInterleavedPlumesMatchAGlobalSortRoundAFullOrbit) { orbit(""); }

TEST_P(Transparency, SoDoesAdditiveFireAmongThem) {
  orbit(
      "<Emitter><Spawn rate='12'/><InitSphere radius='4'/><InitSize size='3'/><Billboard "
      "texture='2' blend='additive'/></Emitter>");
}

TEST_P(Transparency, QuadsThatShareTheCallOfTheirTrailsLookAsTheyDoInTheExactOrder) {
  renderer.set_texture("0", Canvas::upload(image_of(256, [](dvec2 uv) { return texel(0, uv); })));
  camera = Camera::look_at({0, 3, 13}, {0, 3, 0}, {.fov = 90});
  for (const std::string drawing :
       {"<Billboard texture='0'/>", "<Sprite texture='0' normal='1 1 2'/>"}) {
    Playback playback(burst(12, "<InitVelocity speed='6 .. 12' spread='60'/><InitSize size='4'/>" +
                                    drawing + "<Trail duration='0.4' blend='additive'/>"));
    EXPECT_EQ(draw(playback.run(0.5).world).blocks, 1U);
    ASSERT_GT(covered(), 300);
    const Picture in_one_call = picture;

    Frame frame;
    clear();
    EXPECT_GT(playback.world.build(camera, *renderer.map(), frame, {.exact_order = true}).blocks,
              12U);
    ASSERT_TRUE(renderer.submit(frame, view));
    read_back();
    EXPECT_LE(greatest_difference(in_one_call, picture), kTolerance) << drawing;
  }
}

TEST_P(Transparency, EqualDepthsNeverSwapAsTheCameraMoves) {
  Playback playback(fmt::format(R"xml(<Effect>
      <Emitter><Burst count="50"/><InitSize size="8"/><InitColor color="1 0 0"/>{0}</Emitter>
      <Emitter><Burst count="1"/><InitSize size="8"/><InitColor color="0 0 1"/><Mesh mesh="builtin:cube"/></Emitter>
      <Emitter><Burst count="50"/><InitSize size="4"/><InitColor color="vec3(0, id / 49, 0)"/>{0}</Emitter></Effect>)xml",
                                kSquare));
  playback.start();
  for (int step = 0; step < 36; ++step) {
    camera = Camera::look_at(dvec3(std::sin(step * 0.2), 0.3, std::cos(step * 0.2)) * (15.0 + step),
                             {}, {});
    draw(playback.world);
    expect_pixel(0, 0, {0, 1, 0});
  }
}

}  // namespace
}  // namespace mote::test::transparency_tests
