// Pixels read back from real GL, against arithmetic.

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <glm/ext/matrix_clip_space.hpp>

#include "tests/support/heap.hpp"
#include "tests/support/playback.hpp"
#include "tools/canvas.hpp"

namespace mote::test {
namespace {

using tools::Canvas;
using Rgb = glm::dvec3;

constexpr int kSide = 64;
const Rgb kBackground(0.2, 0.4, 0.6);

// The picture is 64 m square and looks down −Z, so a pixel is a metre.
class Pixels : public testing::Test {
 protected:
  void draw(const std::string& ops) {
    Playback playback(ops.starts_with("<Effect") ? ops : emitter("<Burst count='1'/>" + ops));
    draw(playback.start().world, renderer);
  }

  FrameReport draw(World& world, GlRenderer& with) {
    Canvas::clear(glm::vec4(kBackground, 1), depth);
    const Result<FrameReport> report = with.draw(world, camera);
    EXPECT_TRUE(report) << report.error().message;
    EXPECT_EQ(MOTE_GL(glGetError)(), GL_NO_ERROR);
    image = canvas.read();
    return *report;
  }

  // The pixel whose lower left corner is at (x, y).
  [[nodiscard]] Rgb at(int x, int y) const {
    const std::uint8_t* pixel =
        &image.pixels[std::size_t{4} * ((kSide / 2 - 1 - y) * kSide + kSide / 2 + x)];
    return Rgb(pixel[0], pixel[1], pixel[2]) / 255.0;
  }

  void expect_pixel(int x, int y, const Rgb& expected) const {
    for (int channel = 0; channel < 3; ++channel) {
      EXPECT_NEAR(at(x, y)[channel], std::min(expected[channel], 1.0), 2.0 / 255)
          << "at " << x << ", " << y;
    }
  }

  [[nodiscard]] int covered() const {
    int count = 0;
    for (int i = 0; i < kSide * kSide; ++i) {
      count +=
          distance(at(i % kSide - kSide / 2, i / kSide - kSide / 2), kBackground) > 0.02 ? 1 : 0;
    }
    return count;
  }

  Canvas canvas{kSide, kSide};
  GlRenderer renderer{{.get_proc_address = Canvas::get_proc_address}};
  Camera camera = {.position = {0, 0, 50},
                   .projection = glm::ortho(-32.0F, 32.0F, -32.0F, 32.0F, 0.0F, 100.0F)};
  float depth = 1;
  tools::Image image;
};

const std::string kSquare = "<Billboard texture='builtin:square'/>";

TEST_F(Pixels, ASquareCoversExactlyItsSizeAtItsPlace) {
  draw("<InitOBB center='10 -6 0' size='0'/><InitSize size='8'/><InitColor color='#ff8000'/>" +
       kSquare);
  EXPECT_EQ(covered(), 64);
  expect_pixel(6, -10, {1, 128.0 / 255, 0});
  expect_pixel(13, -3, {1, 128.0 / 255, 0});
}

TEST_F(Pixels, PerspectiveShrinksItAndItFacesAnyCamera) {
  camera = Camera::look_at({100, 16, 0}, {100, 0, 0.001}, {.fov = 90});
  draw("<InitOBB center='100 0 0' size='0'/><InitSize size='8'/>" + kSquare);
  EXPECT_EQ(covered(), 16 * 16);  // at 16 m the picture spans 32 m
}

TEST_F(Pixels, EachBlendMatchesItsFactors) {
  const Rgb source(0.9, 0.5, 0.1);
  const double alpha = 0.6;
  const std::vector<std::pair<const char*, Rgb>> table = {
      {"alpha", source * alpha + kBackground * (1 - alpha)},
      {"additive", source * alpha + kBackground},
      {"premultiplied", source + kBackground * (1 - alpha)},
      {"subtractive", kBackground * (1.0 - source)},
      {"multiply", source * kBackground}};
  for (const auto& [blend, expected] : table) {
    for (const char* rotation : {"0", "90"}) {  // for each kind of record
      SCOPED_TRACE(blend);
      draw(fmt::format(
          R"(<InitSize size="40"/><InitColor color="0.9 0.5 0.1 0.6"/><InitRotation rotation="{}"/>
                          <Billboard texture="builtin:disc" blend="{}"/>)",
          rotation, blend));
      expect_pixel(0, 0, expected);
      expect_pixel(18, 18, kBackground);  // inside the square, where the texture is clear
    }
  }
}

TEST_F(Pixels, LaterParticlesAndEmittersDrawOverEarlierOnes) {
  draw(
      R"xml(<Effect><Emitter><Burst count="2"/><InitSize size="9"/><InitColor color="vec4(id, 1 - id, 0, 0.5)"/>
      <Billboard texture="builtin:square"/></Emitter><Emitter><Burst count="1"/><InitSize size="9"/>
      <InitColor color="0 0 1 0.25"/><Billboard texture="builtin:square" blend="additive"/></Emitter></Effect>)xml");
  expect_pixel(0, 0, kBackground * 0.25 + Rgb(0.5, 0.25, 0.25));
}

TEST_F(Pixels, AParticlesFirstDrawnColourIsItsCurveAtThatAge) {
  Playback playback(emitter(
      "<Burst count='1' time='0.075'/><InitSize size='9'/><ColorAge color='0: #f00; 0.1: #00f'/>" +
      kSquare));
  draw(playback.run(0.1, 10).world, renderer);
  expect_pixel(0, 0, {0.75, 0, 0.25});
}

TEST_F(Pixels, ATextureIsUprightTintedAndTurnsAnticlockwise) {
  tools::Image quarters = {16, 16, {}};
  for (int i = 0; i < 256; ++i) {
    const std::uint8_t right = i % 16 < 8 ? 0 : 255;
    const std::uint8_t top = i / 16 < 8 ? 255 : 0;
    quarters.pixels.insert(quarters.pixels.end(), {right, top, 255, 255});
  }
  renderer.set_texture("quarters.png", Canvas::upload(quarters));
  const std::string ops =
      "<InitSize size='32'/><InitColor color='1 1 0.5'/><Billboard texture='quarters.png'/>";
  draw(ops);
  expect_pixel(8, 8, {1, 1, 0.5});
  expect_pixel(-8, 8, {0, 1, 0.5});
  expect_pixel(8, -8, {1, 0, 0.5});
  draw(ops + "<InitRotation rotation='90'/>");
  expect_pixel(-8, 8, {1, 1, 0.5});
  expect_pixel(-8, -8, {0, 1, 0.5});
  EXPECT_EQ(renderer.stats().missing_textures, 0U);
}

TEST_F(Pixels, AMissingTextureIsMagentaAndReported) {
  draw("<InitSize size='32'/><Billboard texture='none.png'/>");
  expect_pixel(8, 8, {1, 0, 1});
  EXPECT_EQ(renderer.stats().missing_textures, 1U);
}

TEST_F(Pixels, TheHostsDepthHidesWhatIsBehindIt) {
  depth = 0.5;  // a wall at z = 0
  draw(
      "<Burst count='1'/><Init name='position' value='vec3(20 * id - 10, 0, 2 * id - "
      "1)'/><InitSize size='4'/>" +
      kSquare);
  expect_pixel(-10, 0, kBackground);
  expect_pixel(10, 0, Rgb(1));
}

TEST_F(Pixels, ABeamIsAStripBetweenItsEnds) {
  draw("<Beam from='-10 5 0' to='20 5 0' width='4' segments='3' texture='builtin:square'/>");
  EXPECT_EQ(covered(), 30 * 4);
  expect_pixel(-10, 3, Rgb(1));
  expect_pixel(19, 6, Rgb(1));
}

TEST_F(Pixels, TheRingServesManyFramesWithoutWaitingOrAllocatingMappedEitherWay) {
  for (const bool persistent : {true, false}) {
    GlRenderer ring({.get_proc_address = Canvas::get_proc_address,
                     .vertex_bytes = 100,
                     .allow_persistent_mapping = persistent});
    Playback playback(emitter(
        "<Burst count='1'/><InitVelocity velocity='60 0 0'/><InitSize size='2'/>" + kSquare));
    for (int frame = 1; frame <= 20; ++frame) {
      draw(playback.run(1.0 / 60).world, ring);
      expect_pixel(frame, 0, Rgb(1));
      expect_pixel(frame - 2, 0, kBackground);
    }
    const std::size_t allocations = heap_allocations();
    EXPECT_TRUE(ring.draw(playback.world, camera));
    EXPECT_EQ(heap_allocations(), allocations);
    EXPECT_EQ(ring.stats().waits, 0U);
    EXPECT_EQ(ring.stats().draw_calls, 21U);
    EXPECT_TRUE(persistent || !ring.stats().persistent_mapping);
  }
}

TEST_F(Pixels, FramesInFlightKeepTheirOwnVertices) {
  Playback playback(
      emitter("<Burst count='1'/><InitVelocity velocity='60 0 0'/><InitSize size='2'/>" + kSquare));
  Canvas::clear(glm::vec4(kBackground, 1));
  for (int frame = 0; frame < 10; ++frame)
    EXPECT_TRUE(renderer.draw(playback.run(2.0 / 60).world, camera));
  image = canvas.read();
  EXPECT_EQ(covered(), 10 * 4);
}

TEST_F(Pixels, AFullVertexBufferDrawsWhatFitsAndReportsTheRest) {
  GlRenderer small(
      {.get_proc_address = Canvas::get_proc_address, .vertex_bytes = 3 * sizeof(BillboardRecord)});
  Playback playback(emitter(
      "<Burst count='8'/><Init name='position.x' value='4 * id'/><InitSize size='2'/>" + kSquare));
  EXPECT_EQ(draw(playback.start().world, small).skipped, 5U);
  EXPECT_EQ(covered(), 3 * 4);
}

TEST_F(Pixels, TheHostsStateNeitherMattersNorChanges) {
  MOTE_GL(glEnable)(GL_CULL_FACE);
  MOTE_GL(glCullFace)(GL_FRONT_AND_BACK);
  MOTE_GL(glBlendFunc)(GL_DST_COLOR, GL_SRC_COLOR);
  MOTE_GL(glBlendEquation)(GL_MIN);
  MOTE_GL(glPixelStorei)(GL_UNPACK_ROW_LENGTH, 3);
  MOTE_GL(glActiveTexture)(GL_TEXTURE3);
  const auto state = [] {
    std::vector<GLint> values;
    for (const GLenum name :
         {GL_CULL_FACE, GL_BLEND, GL_DEPTH_TEST, GL_DEPTH_WRITEMASK, GL_BLEND_SRC_RGB,
          GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_UNPACK_ROW_LENGTH, GL_UNPACK_ALIGNMENT,
          GL_ACTIVE_TEXTURE, GL_CURRENT_PROGRAM, GL_VERTEX_ARRAY_BINDING,
          GL_ARRAY_BUFFER_BINDING}) {
      MOTE_GL(glGetIntegerv)(name, &values.emplace_back());
    }
    return values;
  };
  const std::vector<GLint> before = state();
  GlRenderer guest({.get_proc_address = Canvas::get_proc_address});
  Playback playback(
      emitter("<Burst count='1'/><InitSize size='40'/><Billboard texture='builtin:disc'/>"));
  draw(playback.start().world, guest);
  expect_pixel(0, 0, Rgb(1));
  expect_pixel(18, 18, kBackground);
  EXPECT_EQ(state(), before);
}

TEST_F(Pixels, MisuseIsRefusedWithACause) {
  EXPECT_EQ(renderer.submit(Frame()).error().code, ErrorCode::InvalidArgument);
  GlRenderer unloaded({.get_proc_address = [](const char*) -> GlFunction { return nullptr; }});
  EXPECT_EQ(unloaded.status().error().code, ErrorCode::Unsupported);
  World world;
  EXPECT_FALSE(unloaded.draw(world, camera));
}

}  // namespace
}  // namespace mote::test
