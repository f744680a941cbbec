// What holds for the frames of any effect.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/drawn.hpp"
#include "tests/support/random_effect.hpp"

namespace mote::test::random_frames_tests {
namespace {

// Few particles, with a moving instance and a change of Params.
World& play(Playback& playback) {
  playback.instance_velocity = {2, 0, -1};
  playback.run(0.3, 10);
  playback.world.set(playback.instance, "gain", 1.75F);
  playback.world.set(playback.instance, "aim", glm::vec3(3, -1, 2));
  playback.run(0.2, 10);
  // These wait for the next update, and so must the picture.
  playback.world.set(playback.instance, "aim", glm::vec3(-5, 5, 5));
  playback.world.move(playback.instance, {9, 9, 9});
  return playback.world;
}

// A drawing op's own attributes are not checked as a particle's values are.
bool is_sane(const glm::dvec3& corner) { return glm::length(corner) < 1e9; }

// A frame's depths come from its emitters' bounds, so looking along each axis shows those.
RC_GTEST_PROP(RandomFrames, LieInsideTheirBounds, ()) {
  const std::string xml = random_effect();
  RC_LOG() << xml;
  Playback playback(xml, {.memory_limit = 1 << 20});
  World& world = play(playback);
  for (glm::length_t axis = 0; axis < 3; ++axis) {
    glm::vec3 forward(0);
    forward[axis] = 1;
    Camera camera = Camera::looking_along(forward, {}, 1e10F);
    camera.position = {};
    const Drawn drawn(world, camera);
    const DepthRange depths = drawn.frame().depths();
    const double rounding = 1e-5 * std::max({1.0F, -depths.nearest, depths.farthest});
    for (const glm::dvec3& corner : drawn.corners) {
      const double depth = corner[axis];
      if (is_sane(corner) &&
          (depth < depths.nearest - rounding || depth > depths.farthest + rounding))
        RC_FAIL("a corner is at " + show(corner));
    }
  }
}

std::vector<Paint> paints_of(const Drawn& drawn) {
  std::vector<Paint> paints;
  for (const QuadRecord& quad : drawn.quads) paints.push_back(quad.paint);
  for (const MeshRecord& mesh : drawn.meshes) paints.push_back(mesh.paint);
  paints.insert(paints.end(), drawn.segment_paints.begin(), drawn.segment_paints.end());
  return paints;
}

// The optimiser may prove that a byte will do for each channel.
bool alike(const Paint& a, const Paint& b) {
  return glm::length(color_of(a) - color_of(b)) < 1.3 / 255 && a.tile == b.tile &&
         a.fade == b.fade && a.lit == b.lit;
}

RC_GTEST_PROP(RandomFrames, AreTheSameAtO0AndOptimisedOnEveryInstructionSet, ()) {
  const std::string xml = random_effect();
  RC_LOG() << xml;
  const Camera camera = Camera::look_at({3, 4, 12}, {}, {});
  Playback plain(bytecode(xml, {.optimize = false}), {.memory_limit = 8 << 20});
  const Drawn expected(play(plain), camera, {.cull = false, .exact_order = true});
  const std::vector<std::byte> optimised = bytecode(xml);
  for (const Isa isa : available_isas()) {
    Playback playback(optimised, {.memory_limit = 8 << 20, .isa = isa});
    const Drawn drawn(play(playback), camera, {.cull = false, .exact_order = true});
    RC_ASSERT(drawn.frame().lights().size() == expected.frame().lights().size());
    RC_ASSERT(std::ranges::equal(
        drawn.corners, expected.corners, [](const glm::dvec3& a, const glm::dvec3& b) {
          return a == b || !is_sane(b) || distance(a, b) < 1e-6 * glm::length(b);
        }));
    RC_ASSERT(std::ranges::equal(paints_of(drawn), paints_of(expected), alike));
  }
}

}  // namespace
}  // namespace mote::test::random_frames_tests
