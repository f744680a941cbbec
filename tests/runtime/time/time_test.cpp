// Steps, ticks and hitches; each instance's own time; and its end.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/support/drawn.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::time_tests {
namespace {

const std::string kFountain = emitter(
    "<Spawn rate='100'/><InitVelocity speed='5' spread='30'/><ForceField force='vec3(randStep(-1, "
    "1), -9.8, 0)'/><KillAge age='1 .. 2'/>");

TEST(FixedTick, SixtyHertzDrawnAt144MovesEvenly) {
  Playback stone(burst(1,
                       "<InitVelocity velocity='6 0 0'/><InitRotation spin='90'/><InitSize "
                       "size='1'/><SizeAge size='1 + age'/>"),
                 {.tick = 1.0 / 60});
  stone.wait(0.25, 144);
  for (int frame = 37; frame < 400; ++frame) {
    const QuadRecord quad = Drawn(stone.wait(1.0 / 144, 144).world).quads.at(0);
    const double shown = frame / 144.0 - 1.0 / 60;
    ASSERT_NEAR(quad.center[0], 6 * shown, 6.0 / 144 * 0.005);
    const double angle = shown * std::numbers::pi / 2;
    ASSERT_LT(distance(point(quad.right),
                       glm::dvec3(std::cos(angle), std::sin(angle), 0) * (1 + shown) / 2.0),
              2e-4);
  }
}

TEST(FixedTick, LocalParticlesBeamsAndBirthsKeepPaceWithTheInstance) {
  Playback ship(
      R"(<Effect><Emitter space='local'><Burst count='1'/><KillAge age='9'/><Billboard aspect='2'/></Emitter>
    <Emitter><Burst count='1'/><KillAge age='9'/><Beam to='0 1 0'/></Emitter>
    <Emitter><Spawn rate='2000'/><KillAge age='0.2'/><Mesh mesh='builtin:cube' order='oldestFirst'/></Emitter></Effect>)",
      {.tick = 1.0 / 60});
  ship.instance_velocity = {20, 0, 0};
  ship.run(0.25, 144);
  for (int frame = 37; frame < 144; ++frame) {
    const Drawn drawn(ship.run(1.0 / 144, 144).world);
    const double shown = 20 * (frame / 144.0 - 1.0 / 60);
    ASSERT_NEAR(drawn.quads.at(0).center[0], shown, 1e-4);
    ASSERT_NEAR(drawn.strips().at(0).back().center.x, shown, 1e-4);
    ASSERT_NEAR(drawn.meshes.back().position[0], shown - 0.005, 0.0051);
  }
}

TEST(FixedTick, TheParticlesDoNotDependOnTheFrameRate) {
  Playback stepped(kFountain);
  stepped.wait(2, 50);
  for (const double fps : {10, 50, 144})
    EXPECT_EQ(Playback(kFountain, {.tick = 1.0 / 50}).wait(2, fps).world.state_hash(),
              stepped.world.state_hash())
        << fps;
}

TEST(FixedTick, AGameWithItsOwnTickStatesTheBlend) {
  Playback stone(burst(1, "<InitVelocity velocity='10 0 0'/>"), {.tick = 0.02});
  for (int tick = 0; tick < 50; ++tick) ASSERT_EQ(stone.world.update(0.02F).steps, 1);
  EXPECT_NEAR(Drawn(stone.world, flat_view(), {.blend = 0.25F}).quads.at(0).center[0], 9.85, 1e-4);
}

TEST(Hitch, TenSecondsRunsAFewStepsAndReportsTheRest) {
  for (const auto& [tick, steps] : {std::pair(0.0, 3), std::pair(1.0 / 60, 15)}) {
    Playback fountain(kFountain, {.tick = tick});
    EXPECT_EQ(fountain.world.update(0.25).dropped, 0);
    const UpdateReport report = fountain.world.update(10);
    EXPECT_EQ(report.steps, steps);
    EXPECT_EQ(report.dropped, 9.75);
    EXPECT_EQ(fountain.world.stats().time_dropped, 9.75);
    EXPECT_NEAR(*fountain.world.time(fountain.instance), 0.5, 1e-9);
    EXPECT_EQ(fountain.counts().born, 50);
  }
}

TEST(InstanceTime, APausedOneHoldsStillAndThenGoesOn) {
  Playback steady(kFountain);
  Playback paused(kFountain);
  const std::uint64_t hash = paused.wait(1).world.state_hash();
  paused.world.pause(paused.instance);
  EXPECT_EQ(paused.wait(3).world.state_hash(), hash);
  paused.world.pause(paused.instance, false);
  EXPECT_EQ(paused.wait(1).world.state_hash(), steady.wait(2).world.state_hash());
}

TEST(InstanceTime, HalfSpeedTakesTwiceAsLong) {
  Playback slow(kFountain);
  ASSERT_TRUE(slow.world.set_time_scale(slow.instance, 0.5F));
  EXPECT_EQ(slow.wait(2, 30).world.state_hash(),
            Playback(kFountain).wait(1, 60).world.state_hash());
}

TEST(InstanceTime, PrewarmAndSeekGiveWhatPlayingWould) {
  EXPECT_EQ(Playback(kFountain, {}, {.prewarm = 2}).wait(1, 30).world.state_hash(),
            Playback(kFountain).wait(3, 30).world.state_hash());
  Playback scrubbed(kFountain);
  scrubbed.wait(1, 144);
  for (const double time : {3.0, 0.5}) {
    ASSERT_TRUE(scrubbed.world.seek(scrubbed.instance, time));
    EXPECT_EQ(scrubbed.world.state_hash(), Playback(kFountain).wait(time).world.state_hash());
  }
  EXPECT_EQ(scrubbed.wait(1).world.state_hash(), Playback(kFountain).wait(1.5).world.state_hash());
}

TEST(InstanceTime, TheGameChoosesWhetherItLoops) {
  const std::string pop = "<Burst count='3'/><KillAge age='0.49'/>";
  EXPECT_EQ(Playback(emitter(pop, "", "duration='1'"), {}, {.loop = true}).wait(3.5).counts().born,
            12);
  EXPECT_EQ(Playback(emitter(pop), {}, {.loop = true}).wait(3.25).counts().born, 21);

  Playback looped(emitter(pop, "", "duration='1' loop='true'"));
  looped.wait(1.5).world.set_looping(looped.instance, false);
  EXPECT_EQ(looped.wait(3).counts().born, 6);
  EXPECT_FALSE(looped.world.alive(looped.instance));
}

TEST(Finished, ComesOnceWhenTheLastChildDies) {
  Playback rocket(
      "<Effect><Emitter><Burst count='1'/><KillAge age='1'/><Trail/><Emit on='death' "
      "emitter='star' count='9'/></Emitter><Emitter name='star'><KillAge "
      "age='0.5'/></Emitter></Effect>");
  for (int frame = 1; frame < 200; ++frame) {
    const std::span<const InstanceId> finished = rocket.wait(1.0 / 60).world.finished();
    ASSERT_EQ(finished.size(), frame == 90 ? 1 : 0) << frame;
    if (frame == 90) {
      EXPECT_EQ(finished[0], rocket.instance);
    }
  }
}

TEST(Finished, NoneIsLostWhenTheListIsFull) {
  Playback pops(emitter("<Burst count='1'/><KillAge age='0.01'/>"), {.max_events = 4});
  for (int more = 0; more < 9; ++more) pops.world.play(pops.effect);
  for (const std::size_t expected : {4, 4, 2, 0})
    EXPECT_EQ(pops.wait(1.0 / 60).world.finished().size(), expected);
}

struct AfterThreeDays : testing::Test {
  static constexpr double kTime = 72 * 3600;

  static Playback play(const std::string& ops) {
    Playback playback(emitter(ops));
    playback.wait(kTime, 1.0 / 3600);
    return playback;
  }
};

TEST_F(AfterThreeDays, BirthsAreEvenAndWavesAreTrue) {
  Playback wave = play(
      "<Spawn rate='500' start='259199'/><Init name='position' value='vec3(sin(time * 3), "
      "fract(time / 4), 0)'/><KillAge age='0.5'/>");
  const std::vector<Particle> dots = wave.wait(1, 144).particles();
  ASSERT_EQ(dots.size(), 250);
  for (std::size_t i = 1; i < dots.size(); ++i) {
    ASSERT_NEAR(dots[i - 1].age - dots[i].age, 0.002, 1e-5);
    // The frequency is a float, so the phase has drifted; the amplitude of the change has not.
    ASSERT_NEAR(std::hypot((dots[i].position[0] + dots[i - 1].position[0]) / 2,
                           (dots[i].position[0] - dots[i - 1].position[0]) / 0.006),
                1, 0.01);
    ASSERT_NEAR(dots[i].position[1] - dots[i - 1].position[1], 0.0005, 1e-5);
  }
}

TEST_F(AfterThreeDays, NoiseAndTurbulenceAreSmooth) {
  Playback flame = play(
      "<Burst count='1' time='259200'/><KillAge age='9'/><Set name='size' value='2 + noise(time * "
      "2)'/><Turbulence magnitude='1' speed='1'/><Drag amount='1000'/>");
  std::vector<Particle> seen;
  for (int frame = 0; frame < 432; ++frame) seen.push_back(flame.wait(1.0 / 144, 144).only());
  // The change from frame to frame itself changes little. A coarse clock would make it come and go.
  const auto roughness = [&](auto value) {
    double change = 0;
    double jerk = 0;
    for (std::size_t i = 9; i < seen.size(); ++i) {
      change += std::abs(value(seen[i]) - value(seen[i - 1]));
      jerk += std::abs(value(seen[i]) - 2 * value(seen[i - 1]) + value(seen[i - 2]));
    }
    return jerk / change;
  };
  EXPECT_LT(roughness([](const Particle& each) { return each.size; }), 0.1);
  EXPECT_LT(roughness([](const Particle& each) { return each.velocity[0]; }), 0.1);
}

}  // namespace
}  // namespace mote::test::time_tests
