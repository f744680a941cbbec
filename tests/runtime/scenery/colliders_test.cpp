// The shapes of colliders, colliders that move and go, and what a hit causes.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/support/drawn.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::colliders_tests {
namespace {

const std::string kGravity = "<ForceField force='0 -9.8 0'/>";

// It falls at 10 m/s, 0.6 m to the side of something round at the origin. With its own radius, the
// two touch 1 m apart, so the normal is (0.6, 0.8, 0).
void expect_glancing_bounce(const std::string& op, const std::optional<Collider>& collider = {},
                            const glm::dvec3& center = {}) {
  Playback ball(burst(1, fmt::format("<Init name='position' value='{} {} 0'/><InitVelocity "
                                     "velocity='0 -10 0'/><{} bounce='1' friction='0'/>",
                                     center.x + 0.6, center.y + 3, op)));
  if (collider) {
    ASSERT_TRUE(ball.world.add_collider(*collider));
  }
  const glm::dvec3 leaving(9.6, 2.8, 0);
  EXPECT_WITHIN(velocity(ball.run(1, 30).only()), leaving, 0.01) << op;
  EXPECT_WITHIN(position(ball.only()), center + glm::dvec3(0.6, 0.8, 0) + leaving * 0.78, 0.01)
      << op;
}

TEST(Colliders, RoundShapesReflectAboutTheirNormal) {
  const glm::quat along_z = tilt_to({0, 0, 1});
  expect_glancing_bounce("CollideSphere size='1.6' radius='0.2'");
  expect_glancing_bounce("CollideCapsule from='0 0 -2' to='0 0 3' width='1.6' radius='0.2'");
  expect_glancing_bounce("CollideCapsule from='-4 0 0' to='0 0 0' width='1.6' radius='0.2'");
  expect_glancing_bounce("CollideWorld radius='0.2'",
                         Collider{.shape = ColliderShape::Sphere, .radius = 0.8F});
  expect_glancing_bounce("CollideWorld radius='0.2'", Collider{.shape = ColliderShape::Capsule,
                                                               .transform = {{0, 0, 1}, along_z},
                                                               .radius = 0.8F,
                                                               .length = 4});
}

TEST(Colliders, ASphereRoundsTheEdgeOfABox) {
  expect_glancing_bounce("CollideBox size='2 4 6' radius='1'", {}, {1, 2, 0});
  expect_glancing_bounce("CollideBox size='2 4 6' rotation='0 0 90' radius='1'", {}, {2, 1, 0});
  expect_glancing_bounce("CollideWorld radius='1'",
                         Collider{.shape = ColliderShape::Box, .size = {2, 4, 6}}, {1, 2, 0});
}

TEST(Colliders, ANearMissIsUntouched) {
  Playback ball(burst(1,
                      "<Init name='position' value='1.001 3 0'/><InitVelocity velocity='0 -100 "
                      "0'/><CollideSphere size='2'/>"));
  EXPECT_EQ(velocity(ball.run(0.1, 30).only()), glm::dvec3(0, -100, 0));
}

struct OnATable : testing::Test {
  OnATable() { crumb.run(2); }

  Playback crumb{
      burst(1, "<Init name='position' value='0 1.2 0'/><CollideWorld friction='0.8'/>" + kGravity)};
  ColliderId table = *crumb.world.add_collider({.shape = ColliderShape::Box, .size = {2, 2, 2}});
};

TEST_F(OnATable, ItFallsWhenTheTableGoes) {
  ASSERT_TRUE(crumb.world.remove(table));
  EXPECT_NEAR(crumb.run(1).only().position[1], 1 - 4.9, 1e-3);
  EXPECT_EQ(crumb.world.remove(table).error().code, ErrorCode::StaleHandle);
}

TEST_F(OnATable, ItFallsWhenTheTableWentWhileItWasPaused) {
  crumb.world.pause(crumb.instance);
  crumb.world.remove(table);
  crumb.run(1).world.pause(crumb.instance, false);
  EXPECT_NEAR(crumb.run(1).only().position[1], 1 - 4.9, 1e-3);
}

TEST_F(OnATable, ItRidesAlong) {
  for (int step = 1; step <= 120; ++step) {
    crumb.world.move(table, {{step / 60.0, 0, 0}});
    crumb.run(1.0 / 60);
  }
  EXPECT_WITHIN(velocity(crumb.only()), glm::dvec3(1, 0, 0), 1e-3);
  // It slips until friction has brought it up to speed.
  EXPECT_WITHIN(position(crumb.only()), glm::dvec3(2 - 1 / (2 * 0.8 * 9.8), 1, 0), 2e-3);
}

TEST(Colliders, AFastBatHitsWhatItPassesOver) {
  Playback ball(burst(1, "<CollideWorld bounce='0.5'/>"));
  const ColliderId bat = *ball.world.add_collider(
      {.shape = ColliderShape::Box, .transform = {{-1, 0, 0}}, .size = {0.02, 1, 1}});
  ball.run(0.1).world.move(bat, {{1, 0, 0}});
  EXPECT_WITHIN(velocity(ball.run(0.02, 50).only()), glm::dvec3(150, 0, 0), 0.01);
}

TEST(Colliders, TheRestingCostACallbackLittleAndNoticeWhenItsFloorGoes) {
  struct Game {
    bool has_floor = true;
    std::size_t sweeps = 0;
  } game;
  const auto sweep = [](void* user, std::span<const Sweep> sweeps, std::span<SweepHit> hits) {
    Game& state = *static_cast<Game*>(user);
    state.sweeps += sweeps.size();
    for (std::size_t i = 0; i < sweeps.size() && state.has_floor; ++i) {
      const auto& [from, to, radius] = sweeps[i];
      if (to.y < radius && to.y < from.y)
        hits[i] = {static_cast<float>((from.y - radius) / (from.y - to.y)), {0, 1, 0}};
    }
  };
  for (const bool tells : {false, true}) {
    game = {};
    Playback dust(burst(1000, "<InitOBB center='0 1 0'/><CollideWorld/>" + kGravity));
    dust.world.set_sweep_callback({sweep, &game});
    dust.run(4);
    game.sweeps = 0;
    dust.run(10);
    EXPECT_LT(game.sweeps, 1000 * 600 / 10);
    game.has_floor = false;
    if (tells) dust.world.disturb({-1, 0, -1}, {1, 0, 1});
    for (const Particle& particle : dust.run(tells ? 1.0 / 60 : 8).particles())
      ASSERT_LT(particle.velocity[1], -0.1);
    EXPECT_EQ(dust.counts().live, 1000U);
  }
}

std::string splash(const std::string& collision, const std::string& on) {
  return fmt::format(
      "<Effect><Emitter name='drop'><Burst count='1'/><Init name='position' value='0 3.1 "
      "0'/><InitVelocity velocity='1 -4 0'/><KillAge age='5'/>"
      "<{} radius='0.1' friction='0'/><Emit on='{}' emitter='mark' count='2'/></Emitter>"
      "<Emitter name='mark'><InitVelocity velocity='parent.hitNormal * 2'/><KillAge "
      "age='5'/></Emitter></Effect>",
      collision, on);
}

TEST(Hits, ChildrenStartAtTheContactPointAndTime) {
  for (const double fps : {10, 30, 240}) {
    for (const bool kills : {false, true}) {
      Playback rain(
          splash(kills ? "CollidePlane kill='true'" : "CollidePlane", kills ? "death" : "collide"));
      const std::vector<Particle> marks = rain.run(1, fps).particles(1);
      ASSERT_EQ(marks.size(), 2);
      EXPECT_NEAR(marks[0].age, 0.25, 1e-3);
      EXPECT_WITHIN(position(marks[0]), glm::dvec3(0.75, 0.5, 0), 1e-3);
      EXPECT_EQ(rain.counts(0).live, kills ? 0 : 1);
    }
  }
}

TEST(Hits, ReachTheGameInItsOwnAxesAndUnits) {
  const Axes axes = {UpAxis::Z, Handedness::Left, 100};
  Playback rain(splash("CollideWorld", "collide"), {.axes = axes},
                {.position = {0, 700, 0}, .report_hits = true});
  ASSERT_TRUE(rain.world.add_collider({.tag = 42}));
  EXPECT_TRUE(rain.run(0.6, 10).world.hits().empty());
  EXPECT_EQ(rain.world.update(0.25).steps, 3);
  ASSERT_EQ(rain.world.hits().size(), 1);
  const Hit& hit = rain.world.hits()[0];
  EXPECT_EQ(hit.instance, rain.instance);
  EXPECT_EQ(hit.tag, 42);
  EXPECT_WITHIN(hit.position, glm::dvec3(75, 700, 0), 0.1);
  EXPECT_WITHIN(hit.normal, glm::dvec3(0, 0, 1), 1e-6);
  EXPECT_NEAR(hit.speed, 400, 0.01);
  EXPECT_NEAR(hit.ago, 0.1, 1e-3);
}

TEST(Hits, BeyondTheLimitAreCounted) {
  const std::string source = burst(
      50,
      "<Init name='position' value='0 0.01 0'/><InitVelocity velocity='0 -4 0'/><CollidePlane/>");
  Playback hail(source, {.max_events = 8}, {.report_hits = true});
  EXPECT_EQ(hail.run(1.0 / 60).world.hits().size(), 8);
  EXPECT_EQ(hail.world.stats().hits_dropped, 42);

  // The burst takes 64 bytes of the log, and a hit 96.
  Playback cramped(source, {.birth_log_bytes = 64 + 10 * 96}, {.report_hits = true});
  EXPECT_EQ(cramped.run(1.0 / 60).world.hits().size(), 10);
  EXPECT_EQ(cramped.world.stats().hits_dropped, 40);
}

TEST(Colliders, AZUpFileAndAScaledInstanceMeetTheSameWorld) {
  Playback drop(emitter("<Burst count='1'/><KillAge age='9'/><Init name='position' value='0 0 "
                        "1'/><ForceField force='0 0 -9.8'/><CollideWorld radius='0.1'/>",
                        "", "up='z'"),
                {}, {.position = {1000, 5, 0}, .scale = 3});
  Triangles floor;
  add_square(floor, {}, {0, 1, 0}, 2);
  ASSERT_TRUE(drop.world.add_mesh({.vertices = floor, .position = {1000, 2, 0}}));
  EXPECT_WITHIN(position(drop.run(5).only()), glm::dvec3(1000, 2.3, 0), 1e-3);
}

TEST(Colliders, BadOnesAreRefused) {
  World world({.max_colliders = 1});
  const Triangles three = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}};
  EXPECT_FALSE(world.add_collider({.shape = ColliderShape::Sphere, .radius = -1}));
  EXPECT_FALSE(world.add_collider({.transform = {{NAN, 0, 0}}}));
  EXPECT_FALSE(world.add_mesh({three, std::vector<std::uint32_t>{0, 1, 3}}));
  EXPECT_FALSE(world.add_mesh({std::span(three).first(2)}));
  const Result<ColliderId> mesh = world.add_mesh({three});
  EXPECT_FALSE(world.move(*mesh, {}));
  EXPECT_EQ(world.add_collider({}).error().code, ErrorCode::OutOfMemory);
  EXPECT_TRUE(world.remove(*mesh));
  EXPECT_TRUE(world.add_collider({}));
}

}  // namespace
}  // namespace mote::test::colliders_tests
