// Views that neither test nor write depth, as a 2D game has.

#include <fmt/format.h>

#include "tests/support/studio.hpp"

namespace mote::test::no_depth_tests {
namespace {

struct NoDepthTest : Studio {
  NoDepthTest() { view.depth_test = false; }
};
MOTE_TEST_ON_GL_AND_ES(NoDepthTest);

std::string square(double z, const char* color, const char* blend) {
  return fmt::format(
      "<Emitter><Burst count='1'/><InitSize size='8'/><Init name='position.z' value='{}'/>"
      "<InitColor color='{}'/><Billboard texture='builtin:square' blend='{}'/></Emitter>",
      z, color, blend);
}

TEST_P(NoDepthTest, TheDepthBufferIsNeitherReadNorWritten) {
  depth = 0;
  draw("<Effect>" + square(0, "#f00", "alpha") + "</Effect>");
  expect_pixel(0, 0, {1, 0, 0});

  depth = 1;
  draw("<Effect>" + square(9, "#f00", "opaque") + "</Effect>");
  Playback behind("<Effect>" + square(-9, "#0f0", "alpha") + "</Effect>");
  ASSERT_TRUE(renderer.draw(behind.start().world, camera));
  read_back();
  expect_pixel(0, 0, {0, 1, 0});
}

TEST_P(NoDepthTest, WhatIsOpaqueTakesItsTurnFromFarToNear) {
  draw("<Effect>" + square(3, "0 0 1 0.5", "alpha") + square(2, "#f00", "opaque") +
       square(1, "#0f0", "opaque") + square(0, "#fff", "alpha") + "</Effect>");
  expect_pixel(0, 0, {0.5, 0, 0.5});
}

TEST_P(NoDepthTest, AnOpaqueMeshStillShowsItsNearestSurface) {
  const std::string cubes = burst(2,
                                  "<InitSize size='24'/><Init name='position.x' value='9 * "
                                  "id'/><InitColor color='vec3(1, id, 0)'/>"
                                  "<Mesh mesh='builtin:cube' blend='opaque' orientation='30 40 0' "
                                  "twoSided='true' lit='true'/>");
  view.lighting = {
      .ambient = glm::vec3(0.2F), .sun_color = glm::vec3(0.8F), .sun_direction = {1, -2, -3}};
  draw(cubes);
  const Picture without = picture;
  view.depth_test = true;
  draw(cubes);
  int unlike = 0;  // the slack of the search allows a few where surfaces meet
  for (std::size_t i = 0; i < picture.size(); ++i)
    unlike += greatest_difference(Rgb(picture[i]), Rgb(without[i])) > kTolerance ? 1 : 0;
  EXPECT_GT(covered(), 1000);
  EXPECT_LE(unlike, 20);
}

}  // namespace
}  // namespace mote::test::no_depth_tests
