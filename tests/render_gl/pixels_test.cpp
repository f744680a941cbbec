// Where each kind of particle lands in the picture, and with what image.

#include <fmt/format.h>

#include "tests/support/studio.hpp"

namespace mote::test::pixels_tests {
namespace {

using Pixels = Studio;
MOTE_TEST_ON_GL_AND_ES(Pixels);

// Red on the right and green at the top.
std::uint32_t quarters() {
  return Canvas::upload(
      image_of(16, [](glm::dvec2 uv) { return Rgba(uv.x > 0.5, uv.y < 0.5, 1, 1); }));
}

TEST_P(Pixels, ASquareCoversExactlyItsSizeAtItsPlace) {
  draw("<InitOBB center='10 -6 0' size='0'/><InitSize size='8'/><InitColor color='#ff8000'/>" +
       kSquare);
  EXPECT_EQ(covered(), 64);
  expect_pixel(6, -10, {1, 128.0 / 255, 0});
  expect_pixel(13, -3, {1, 128.0 / 255, 0});
}

TEST_P(Pixels, PerspectiveShrinksItAndItFacesAnyCamera) {
  camera = Camera::look_at({100, 16, 0}, {100, 0, 0.001}, {.fov = 90});
  draw("<InitOBB center='100 0 0' size='0'/><InitSize size='8'/>" + kSquare);
  EXPECT_EQ(covered(), 16 * 16);  // at 16 m the picture spans 32 m
}

TEST_P(Pixels, LaterParticlesAndEmittersDrawOverEarlierOnes) {
  draw(
      R"xml(<Effect><Emitter><Burst count="2"/><InitSize size="9"/><InitColor color="vec4(id, 1 - id, 0, 0.5)"/>
      <Billboard texture="builtin:square"/></Emitter><Emitter><Burst count="1"/><InitSize size="9"/>
      <InitColor color="0 0 1 0.25"/><Billboard texture="builtin:square" blend="additive"/></Emitter></Effect>)xml");
  expect_pixel(0, 0, kBackground * 0.25 + Rgb(0.5, 0.25, 0.25));
}

TEST_P(Pixels, AParticlesFirstDrawnColourIsItsCurveAtThatAge) {
  Playback playback(emitter(
      "<Burst count='1' time='0.075'/><InitSize size='9'/><ColorAge color='0: #f00; 0.1: #00f'/>" +
      kSquare));
  draw(playback.run(0.1, 10).world);
  expect_pixel(0, 0, {0.75, 0, 0.25});
}

TEST_P(Pixels, ATextureIsUprightTintedAndTurnsAnticlockwise) {
  renderer.set_texture("quarters.png", quarters());
  const std::string ops =
      "<InitSize size='32'/><InitColor color='1 1 0.5'/><Billboard texture='quarters.png'/>";
  draw(ops);
  expect_pixel(8, 8, {1, 1, 0.5});
  expect_pixel(-8, 8, {0, 1, 0.5});
  expect_pixel(8, -8, {1, 0, 0.5});
  draw(ops + "<InitRotation rotation='90'/>");
  expect_pixel(-8, 8, {1, 1, 0.5});
  expect_pixel(-8, -8, {0, 1, 0.5});
}

TEST_P(Pixels, ABeamIsAStripBetweenItsEnds) {
  draw("<Beam from='-10 5 0' to='20 5 0' width='4' segments='3' texture='builtin:square'/>");
  EXPECT_EQ(covered(), 30 * 4);
  expect_pixel(-10, 3, Rgb(1));
  expect_pixel(19, 6, Rgb(1));
}

TEST_P(Pixels, ASpriteIsForeshortenedAndSeenFromBothSides) {
  for (const char* normal : {"0 0.8660254 0.5", "0 0.8660254 -0.5"}) {
    draw(
        fmt::format("<InitSize size='16'/><Sprite texture='builtin:square' normal='{}'/>", normal));
    EXPECT_EQ(covered(), 16 * 8);
  }
}

TEST_P(Pixels, AStreakHasTheImagesTopAtItsHead) {
  renderer.set_texture("quarters.png", quarters());
  Playback playback(burst(1,
                          "<InitSize size='8'/><InitVelocity velocity='20 0 0'/><Streak "
                          "stretch='0.6' texture='quarters.png'/>"));
  draw(playback.run(1).world);
  EXPECT_EQ(covered(), (8 + 12) * 8);
  expect_pixel(22, -3, {1, 1, 1});
  expect_pixel(5, 2, {0, 0, 1});
}

TEST_P(Pixels, ARibbonsJointsAreCoveredOnce) {
  draw(burst(5,
             "<Init name='position.x' value='10 * id - 20'/><InitColor color='1 1 1 0.5'/><Ribbon "
             "width='6' texture='builtin:square'/>"));
  EXPECT_EQ(covered(), 40 * 6);
  for (int x = -20; x < 20; ++x) expect_pixel(x, 1, (kBackground + 1.0) / 2.0);
}

TEST_P(Pixels, ATrailFadesAlongItsPath) {
  Playback playback(
      burst(1,
            "<InitVelocity velocity='10 0 0'/><Trail head='flat' width='4' duration='2' "
            "taper='0' texture='builtin:square'/>"));
  draw(playback.run(3).world);
  EXPECT_EQ(covered(), 20 * 4);
  for (int x = 10; x < 30; ++x)
    expect_pixel(x, 0, glm::mix(kBackground, Rgb(1), (x + 0.5 - 10) / 20));
}

TEST_P(Pixels, AStripsImageRepeatsAndScrollsAlongIt) {
  renderer.set_texture("quarters.png", quarters());
  const std::string beam =
      "<Beam from='-32 0 0' to='32 0 0' width='32' segments='3' repeat='2' texture='quarters.png' ";
  for (const int scrolled : {0, 1}) {
    draw(beam + fmt::format("scroll='{}'/>", -0.5 * scrolled));
    for (int half = 0; half < 4; ++half) {
      expect_pixel(16 * half - 24, 8, {(half + scrolled) % 2, 1, 1});
      expect_pixel(16 * half - 24, -8, {(half + scrolled) % 2, 0, 1});
    }
  }
}

TEST_P(Pixels, AMeshShowsItsImageAndItsBackOnlyIfTwoSided) {
  renderer.set_texture("quarters.png", quarters());
  draw("<InitSize size='32'/><Mesh mesh='builtin:cube' texture='quarters.png' scale='1 0.5 1'/>");
  EXPECT_EQ(covered(), 32 * 16);
  expect_pixel(8, 4, {1, 1, 1});
  expect_pixel(-8, -4, {0, 0, 1});

  const std::string glass =
      "<InitSize size='9'/><InitColor color='0 0 0 0.5'/><Mesh mesh='builtin:cube' ";
  draw(glass + "/>");
  expect_pixel(1, 2, kBackground / 2.0);
  draw(glass + "twoSided='true'/>");
  expect_pixel(1, 2, kBackground / 4.0);
}

// The core is the four pixels round the middle of the beam, which is some 15 pixels wide.
TEST_P(Pixels, ABeamsCoreIsAsBrightWithAnyNumberOfSheetsFromAnySide) {
  double worst = 0;
  for (const std::string blend : {"additive", "alpha", "subtractive", "multiply"}) {
    for (const char* texture : {"builtin:soft", "builtin:square"}) {
      for (const glm::dvec3 eye :
           {glm::dvec3(0, 0, 30), {0, 21, 21}, {0, 30, -4}, {20, -9, 20}, {28, 0, 10}}) {
        camera = Camera::look_at(eye, {}, {});
        const Rgb color = blend == "multiply" ? Rgb(0.2) : Rgb(0.8);
        background = Rgba(Rgb(blend == "additive" || blend == "alpha" ? 0 : 1), 1);
        double one_sheet = 0;
        for (int sheets = 1; sheets <= 8; ++sheets) {
          draw(
              fmt::format("<InitColor color='vec4(vec3({}), 0.9)'/><Beam from='-20 0 0' to='20 0 "
                          "0' width='8' segments='8' sheets='{}' blend='{}' texture='{}'/>",
                          color.r, sheets, blend, texture));
          const double core =
              std::abs((at(-1, -1).r + at(0, -1).r + at(-1, 0).r + at(0, 0).r) / 4 - background.r);
          if (sheets == 1) one_sheet = core;
          ASSERT_GT(one_sheet, 0.6);
          EXPECT_NEAR(core / one_sheet, 1, 0.1)
              << blend << ' ' << texture << ' ' << sheets << show(eye);
          worst = std::max(worst, std::abs(core / one_sheet - 1));
        }
      }
    }
  }
  RecordProperty("worst", std::to_string(worst));
}

}  // namespace
}  // namespace mote::test::pixels_tests
