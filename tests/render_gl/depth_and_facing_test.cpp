// What a drawing op says of depth and of taking light away, and sizes and turns of its own.

#include <fmt/format.h>

#include "tests/support/studio.hpp"

namespace mote::test::depth_and_facing_tests {
namespace {

using DepthAndFacingTest = Studio;
MOTE_TEST_ON_GL_AND_ES(DepthAndFacingTest);

std::string square(double z, const char* color, const char* attributes, const char* steps = "") {
  return fmt::format(
      "<Emitter><Burst count='1'/><InitSize size='8'/><Init name='position.z' value='{}'/>"
      "<InitColor color='{}'/><Billboard texture='builtin:square' {}>{}</Billboard></Emitter>",
      z, color, attributes, steps);
}

TEST_P(DepthAndFacingTest, NegativeTakesAwayWhatAdditiveAdds) {
  draw("<Effect>" + square(0, "1 0.2 0.4 0.5", "blend='negative'") +
       square(0, "0.5 0 0", "blend='additive' layer='1'") + "</Effect>");
  expect_pixel(0, 0, {0.5, 0.3, 0.4});
}

TEST_P(DepthAndFacingTest, WithoutTheDepthTestNothingHidesAnOp) {
  depth = 0;
  draw("<Effect>" + square(0, "#f00", "depthTest='false'") + square(1, "#0f0", "") + "</Effect>");
  expect_pixel(0, 0, {1, 0, 0});
}

TEST_P(DepthAndFacingTest, WhatWritesDepthHidesWhatComesLaterUnlessItIsClear) {
  draw("<Effect>" +
       square(3, "1 0 0 0.5", "depthWrite='true'", "<Pixel alpha='color.a * step(0.5, uv.x)'/>") +
       square(0, "#0f0", "layer='1'") + "</Effect>");
  expect_pixel(2, 0, {0.6, 0.2, 0.3});
  expect_pixel(-2, 0, {0, 1, 0});
}

TEST_P(DepthAndFacingTest, ContradictionsAboutDepthAreErrors) {
  for (const char* op : {"Billboard depthTest='false' depthWrite='true'",
                         "Mesh mesh='builtin:cube' "
                         "blend='opaque' depthTest='false'",
                         "Sprite blend='opaque' depthWrite='false'", "Decal depthWrite='true'"}) {
    const auto result = compile(fmt::format("<Effect><Emitter><{}/></Emitter></Effect>", op), "a");
    ASSERT_FALSE(result.ok()) << op;
    EXPECT_NE(result.diagnostics.at(0).message.find(" depth"), std::string::npos) << op;
  }
}

TEST_P(DepthAndFacingTest, AnOpMayHaveASizeAndARollOfItsOwn) {
  draw("<Billboard texture='builtin:square' width='20' aspect='5' roll='90'/>");
  EXPECT_EQ(covered(), 80);
  expect_pixel(0, 9, {1, 1, 1});
  draw(
      "<Ring texture='builtin:square' radius='20' innerRadius='16' faceCamera='true' arc='90' "
      "roll='90'/>");
  expect_pixel(-13, -13, {1, 1, 1});
  expect_pixel(-13, 13, kBackground);
}

TEST_P(DepthAndFacingTest, AMeshFacesTheCameraAndKeepsItsLengths) {
  const std::string cube =
      "<InitSize size='1'/><Mesh mesh='builtin:cube' scale='20 4 10' faceCamera='true' ";
  draw(cube + "orientation='20 50 70' roll='90'/>");
  EXPECT_EQ(covered(), 80);
  expect_pixel(0, 9, {1, 1, 1});
  draw(cube + "orientation='0 50 0' direction='1 0 0'/>");
  EXPECT_EQ(covered(), 80);
  expect_pixel(0, 9, {1, 1, 1});
}

TEST_P(DepthAndFacingTest, APixelKnowsWhereTheEyeIs) {
  camera.position.z = 9;
  draw(
      "<InitSize size='8'/><Billboard><Pixel alpha='1' "
      "color='normalize(eyePosition) * 0.5 + 0.5'/></Billboard>");
  expect_pixel(0, 0, {0.5, 0.5, 1});
}

TEST_P(DepthAndFacingTest, APixelKnowsWhichSideOfAMeshItIsOn) {
  for (const int side : {1, -1}) {
    draw(
        fmt::format("<InitSize size='8'/><Mesh mesh='builtin:plane' direction='0 0 {}' "
                    "twoSided='true'><Pixel color='frontFace'/></Mesh>",
                    side));
    expect_pixel(0, 0, Rgb(side > 0 ? 1 : 0));
  }
}

// Its line points at the camera, and its axis leans at 45° to its path.
TEST_P(DepthAndFacingTest, ASheetTurnsAboutItsAxisToFaceTheCamera) {
  for (const char* axes : {"", "<Axes rotation='0 0 45'/>"}) {
    const char* const origin = *axes != 0 ? "vec3(0)" : "position";
    draw(burst(2, fmt::format("<Init name='position.x' value='20 * id - 10'/><InitSize size='1'/>{}"
                              "<Ribbon from='{} + vec3(0, 0, 14.142)' to='{}' axis='{}' "
                              "texture='builtin:square'/>",
                              axes, origin, origin, *axes != 0 ? "0 1 0" : "-1 1 0")));
    EXPECT_NEAR(covered(), 20 * 10, 10) << axes;
    expect_pixel(-15, -8, {1, 1, 1});
  }
}

// Its joints are at x = -24, -16 and 24, and the last is its head.
TEST_P(DepthAndFacingTest, ARibbonTapersAndShowsItsImageByLengthOrByJoint) {
  const auto draw_ribbon = [&](const char* by_joint) {
    draw(burst(3, fmt::format("<Init name='position.x' value='id == 2 ? 24 : 8 * id - 24'/>"
                              "<Ribbon width='24' taper='1 0.5' repeat='1' byJoint='{}'>"
                              "<Pixel color='vec3(uv.x, 0, 0)' alpha='1'/></Ribbon>",
                              by_joint)));
  };
  draw_ribbon("true");
  EXPECT_NEAR(covered(), 8 * (12 + 24) / 2.0 + 40 * 24 / 2.0, 8);
  EXPECT_NEAR(at(-16, 0).r, 0.5, 0.02);
  draw_ribbon("false");
  EXPECT_NEAR(covered(), 8 * (12 + 16) / 2.0 + 40 * 16 / 2.0, 8);
  EXPECT_NEAR(at(-16, 0).r, 40.0 / 48, 0.02);
}

}  // namespace
}  // namespace mote::test::depth_and_facing_tests
