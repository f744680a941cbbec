// Births on the triangles and points that the game gives.
#include <gtest/gtest.h>

#include "tests/support/playback.hpp"
#include "tests/support/scenery.hpp"
#include "tests/support/statistics.hpp"

namespace mote::test::given_shapes_tests {
namespace {

std::string on_body(const std::string& births, const std::string& launch = "",
                    const std::string& stand_in = "") {
  return emitter(births + launch + "<InitMesh shape='body'/><KillAge age='9'/>",
                 "<Shape name='body' " + stand_in + "/>");
}

TEST(GivenShapes, BirthsAreUniformByAreaOverManyParcels) {
  // A strip from x = 0 to 1, in slices that widen.
  constexpr std::uint32_t kSlices = 1500;
  std::vector<glm::vec3> vertices;
  std::vector<std::uint32_t> indices;
  for (std::uint32_t slice = 0; slice <= kSlices; ++slice) {
    const auto x = static_cast<float>(std::pow(slice / double{kSlices}, 3));
    vertices.insert(vertices.end(), {{x, 0, 0}, {x, 1, 0}});
    for (const std::uint32_t corner : {0, 2, 1, 1, 2, 3}) {
      if (slice < kSlices) indices.push_back(2 * slice + corner);
    }
  }
  Playback playback(on_body("<Burst count='4000'/>", "<InitVelocity speed='2'/>"));
  ASSERT_TRUE(playback.world.set_shape(playback.instance, "body", {vertices, indices}));
  const std::vector<Particle> born = playback.start().particles();
  const Samples xs = measure(born, [](const Particle& each) { return each.position[0]; });
  const Samples ys = measure(born, [](const Particle& each) { return each.position[1]; });
  EXPECT_LT(non_uniformity(xs), kUniformLimit);
  EXPECT_LT(non_uniformity(ys), kUniformLimit);
  EXPECT_LT(dependence(xs, ys), kIndependentLimit);
  for (const Particle& each : born) ASSERT_LT(distance(velocity(each), {0, 0, 2}), 1e-5);
}

TEST(GivenShapes, TheyGoWithTheInstanceInAnyAxes) {
  const std::array<glm::vec3, 3> triangle = {{{0, 0, 50}, {1, 0, 50}, {0, 1, 50}}};
  for (const Handedness hand : {Handedness::Right, Handedness::Left}) {
    for (const char* up : {"y", "z"}) {
      Playback playback(
          "<Effect up='" + std::string(up) +
              "'><Shape name='body'/><Emitter><Burst count='1'/><InitMesh shape='body'/>"
              "<InitVelocity speed='1'/></Emitter></Effect>",
          {.axes = {UpAxis::Z, hand, 100}},
          {.position = {0, 0, 7},
           .rotation = glm::angleAxis(glm::half_pi<float>(), glm::vec3(0, 1, 0)),
           .scale = 2});
      playback.world.set_shape(playback.instance, "body", {triangle});
      const Particle born = playback.start().only();
      EXPECT_WITHIN(position(born), glm::dvec3(100, 0, 7), 2.1) << up;
      EXPECT_WITHIN(velocity(born), glm::dvec3(200, 0, 0), 1e-3) << up;
    }
  }
}

TEST(GivenShapes, BirthsFollowAMovingPointWithinEachFrameAndInheritItsVelocity) {
  for (const double tick : {0.0, 0.02, 0.25}) {
    Playback still(on_body("<Spawn rate='100'/>"), {.tick = tick});
    Playback carried(on_body("<Spawn rate='100'/>", "<InitVelocity inherit='0.5'/>"),
                     {.tick = tick});
    for (Playback* each : {&still, &carried}) {
      for (int frame = 0; frame <= 10; ++frame) {
        const glm::vec3 hand(0.3F * static_cast<float>(frame), 0, 0);
        each->world.set_shape(each->instance, "body", {.vertices = {&hand, 1}, .points = true});
        each->world.update(frame == 0 ? 0 : 0.1);
      }
      ASSERT_EQ(each->counts().live, 100U);
    }
    for (const Particle& each : still.particles())
      ASSERT_NEAR(each.position[0], 3 * (1 - each.age), 1e-4) << tick;
    for (const Particle& each : carried.particles())
      ASSERT_NEAR(each.velocity[0], 1.5, 1e-4) << tick;
  }
}

TEST(GivenShapes, StatedNormalsAndVelocitiesAreTaken) {
  const std::array<glm::vec3, 2> points = {{{1, 0, 0}, {2, 0, 0}}};
  const std::array<glm::vec3, 2> normals = {{{0, 0, 5}, {0, -5, 0}}};
  const std::array<glm::vec3, 2> velocities = {{{7, 0, 0}, {8, 0, 0}}};
  Playback playback(on_body("<Burst count='400'/>", "<InitVelocity speed='1' inherit='1'/>"));
  playback.world.set_shape(playback.instance, "body", {points, {}, true, normals, velocities});
  int firsts = 0;
  for (const Particle& each : playback.start().particles()) {
    firsts += each.position[0] == 1 ? 1 : 0;
    EXPECT_WITHIN(velocity(each),
                  each.position[0] == 1 ? glm::dvec3(7, 0, 1) : glm::dvec3(8, -1, 0), 1e-5);
  }
  EXPECT_NEAR(firsts, 200, 45);
}

TEST(GivenShapes, AMeshStandsInUntilThereIsOneWhichOutlastsAReloadAndASnapshot) {
  const std::string xml = on_body("<Spawn rate='60'/>", "", "mesh='builtin:sphere'");
  Playback playback(xml);
  const auto newest = [&] { return glm::length(position(playback.wait(0.1).particles().back())); };
  EXPECT_NEAR(newest(), 0.5, 0.02);
  const glm::vec3 point(0, 3, 0);
  playback.world.set_shape(playback.instance, "body", {.vertices = {&point, 1}, .points = true});
  EXPECT_EQ(newest(), 3);
  const std::vector<std::byte> saved = snapshot_of(playback.world);
  playback.world.set_shape(playback.instance, "body", {});
  EXPECT_NEAR(newest(), 0.5, 0.02);
  ASSERT_TRUE(playback.world.restore(saved));
  ASSERT_TRUE(playback.world.reload(
      playback.effect, bytecode("<Effect><Shape name='other'/>" + xml.substr(xml.find("<Shape")))));
  EXPECT_EQ(newest(), 3);
}

TEST(GivenShapes, MisuseIsRefusedAndChangesNothing) {
  Playback playback(on_body("<Spawn/>"), {.memory_limit = 256 << 10, .log = kNoLog});
  World& world = playback.world;
  std::vector<glm::vec3> vertices = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  ASSERT_TRUE(world.set_shape(playback.instance, "body", {vertices}));
  const std::uint64_t before = world.state_hash();
  const auto code = [&](const ShapeMesh& mesh) {
    return world.set_shape(playback.instance, "body", mesh).error().code;
  };
  EXPECT_EQ(code({vertices, std::array{0U, 1U, 3U}}), ErrorCode::InvalidArgument);
  EXPECT_EQ(code({vertices, std::array{0U, 1U}}), ErrorCode::InvalidArgument);
  EXPECT_EQ(code({vertices, std::array{0U, 1U, 2U}, true}), ErrorCode::InvalidArgument);
  EXPECT_EQ(code({.vertices = vertices, .normals = std::span(vertices).first(2)}),
            ErrorCode::InvalidArgument);
  EXPECT_EQ(code({std::vector<glm::vec3>(3, glm::vec3(NAN))}), ErrorCode::InvalidArgument);
  EXPECT_EQ(code({.vertices = std::vector<glm::vec3>(kMaxShapeVertices + 1), .points = true}),
            ErrorCode::InvalidArgument);
  EXPECT_EQ(code({std::vector<glm::vec3>(30'000, glm::vec3(0))}), ErrorCode::OutOfMemory);
  EXPECT_EQ(world.set_shape(playback.instance, "soul", {}).error().code, ErrorCode::UnknownName);
  EXPECT_EQ(world.state_hash(), before);
  vertices[0].z = 1;
  ASSERT_TRUE(world.set_shape(playback.instance, "body", {vertices}));
  EXPECT_NE(world.state_hash(), before);
}

}  // namespace
}  // namespace mote::test::given_shapes_tests
