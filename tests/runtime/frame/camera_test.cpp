// A camera that is made from a game's matrices shows what they show.
#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>

#include "tests/support/drawn.hpp"

namespace mote::test::camera_tests {
namespace {

const glm::dmat4 kUnit(1);
const glm::mat4 kFlat = glm::orthoRH_NO(-8.0F, 8.0F, -6.0F, 6.0F, -90.0F, 90.0F);
const glm::mat4 kDeep = glm::perspectiveRH_NO(1.0F, 1.5F, 0.1F, 99.0F);

glm::dvec3 on_screen(const glm::dmat4& to_clip, const glm::dvec3& point) {
  const glm::dvec4 clip = to_clip * glm::dvec4(point, 1);
  return glm::dvec3(clip) / clip.w;
}

// `point` is from the camera, as in a record.
glm::dvec3 on_screen(const Camera& camera, const glm::dvec3& point) {
  return on_screen(glm::dmat4(camera.projection), point * glm::dmat3(camera.orientation));
}

TEST(GameCamera, PutsEachPointWhereTheMatricesDo) {
  const glm::dmat4 turn = glm::lookAtRH<double>(glm::dvec3(3, 4, 12), {1, 0, 0}, {0.2, 1, 0});
  for (const glm::dvec3& scale : {glm::dvec3(1),
                                  {2, 2, 2},
                                  {0.01, 0.01, 0.01},
                                  {3, 3, 1},
                                  {4, 0.5, 2},
                                  {-1, 1, 1},
                                  {2, -3, 1},
                                  {-2, -2, -2}}) {
    const glm::dmat4 stretch = glm::scale(kUnit, scale);
    for (const glm::dmat4& view : {stretch * turn, turn * stretch}) {
      for (const Handedness hand : {Handedness::Right, Handedness::Left}) {
        const glm::mat4 flip = glm::scale(kUnit, {1, 1, hand == Handedness::Left ? -1 : 1});
        for (const glm::mat4& projection : {kFlat, kDeep}) {
          const Camera camera =
              Camera::from_matrices(glm::dmat4(flip) * view, projection * flip, hand);
          const glm::dmat3 axes = camera.orientation;
          for (int i = 0; i < 3; ++i) EXPECT_WITHIN(axes[i] * axes, glm::dmat3(1)[i], 1e-6);
          for (const glm::dvec3& seen : {glm::dvec3(0, 0, -5), {1, 2, -7}, {-3, 1, -20}}) {
            const glm::dvec3 point = glm::inverse(view) * glm::dvec4(seen, 1);
            EXPECT_WITHIN(on_screen(camera, point - camera.position),
                          on_screen(glm::dmat4(projection), seen), 1e-5);
            EXPECT_LT(glm::dot(point - camera.position, axes[2]), 0) << "it is in front";
          }
        }
      }
    }
  }
}

// The width and height that a square of 1 m at the origin has, as shares of the screen.
glm::dvec3 drawn_size(const Camera& camera) {
  const Drawn drawn(burst(1, "<InitSize size='1'/><Billboard/>"), camera);
  glm::dvec3 low(HUGE_VAL);
  glm::dvec3 high(-HUGE_VAL);
  for (const glm::dvec3& corner : drawn.corners) {
    low = glm::min(low, on_screen(camera, corner));
    high = glm::max(high, on_screen(camera, corner));
  }
  return (high - low) / 2.0;
}

TEST(GameCamera, ZoomingInMakesParticlesLarger) {
  const glm::dmat4 back = glm::translate(kUnit, {0.1, 0.2, -10});
  for (const glm::dvec3& zoom :
       {glm::dvec3(2, 2, 1), {2, 2, 2}, {2, 2, 0}, {0.5, 3, 1}, {2, -2, 1}}) {
    EXPECT_WITHIN(drawn_size(Camera::from_matrices(glm::scale(kUnit, zoom) * back, kFlat)),
                  glm::dvec3(zoom.x / 16, std::abs(zoom.y) / 12, 0), 1e-5);
  }
  // At 10 m, the screen is so high.
  const double height = 20 * std::tan(0.5);
  EXPECT_WITHIN(drawn_size(Camera::from_matrices(glm::scale(back, {3, 3, 3}), kDeep)),
                glm::dvec3(2 / height, 3 / height, 0), 1e-5);
}

TEST(GameCamera, ScreenAreaFollowsTheZoom) {
  const auto births = [](const glm::dmat4& view, const glm::mat4& projection) {
    Playback mist(emitter("<Spawn rate='100000' per='screenArea' radius='0.5'/>"));
    EXPECT_TRUE(mist.world.set_views(std::array{Camera::from_matrices(view, projection)}));
    return static_cast<double>(mist.run(1).counts().born);
  };
  const glm::dmat4 back = glm::translate(kUnit, {0, 0, -10});
  EXPECT_NEAR(births(glm::scale(back, {2, 3, 1}), kFlat) / births(back, kFlat), 6, 0.02);
  EXPECT_NEAR(births(glm::scale(back, {2, 2, 2}), kDeep) / births(back, kDeep), 4, 0.02);
}

}  // namespace
}  // namespace mote::test::camera_tests
