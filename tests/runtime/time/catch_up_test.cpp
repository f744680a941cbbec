// What wakes, is prewarmed, sought or reloaded shows what an instance that played on does.
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/cloud.hpp"
#include "tests/support/drawn.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::catch_up_tests {
namespace {

const WorldSettings kSleepy = {.sleep = {.beyond = 500}};
const std::string kSpring = emitter(
    "<Spawn rate='50'/><InitSphere radius='1'/><ForceField force='-25 * position'/><KillAge "
    "age='8'/>");
const std::vector<std::string> kDelicate = {
    kSpring,
    emitter("<Burst count='300'/><InitSphere radius='1'/><AttractPoint magnitude='5'/><Turbulence "
            "magnitude='1'/><Drag amount='0.1'/><KillAge age='3000'/>"),
    emitter("<Spawn rate='100'/><InitSphere radius='1'/><Set name='velocity' value='cross(vec3(0, "
            "5, 0), position)'/><KillAge age='4'/>"),
    emitter("<Spawn rate='200'/><InitVelocity speed='4' spread='40'/><ForceField force='0 -9.8 "
            "0'/><CollidePlane bounce='0.6'/><KillAge age='3'/>")};

void go_away(World& world) { look_from(world, {0, 0, 9000}, {0, 0, 0}); }
void come_back(World& world) { look_from(world, {0, 0, 9}, {0, 0, 0}); }

void expect_alike(Playback& replayed, Playback& played) {
  EXPECT_SHARE(spread(replayed.particles()), spread(played.particles()), 0.1);
  EXPECT_SHARE(replayed.particles().size(), played.particles().size(), 0.02);
}

TEST(CatchUp, WakingPrewarmSeekAndReloadKeepTheSpread) {
  for (const std::string& xml : kDelicate) {
    SCOPED_TRACE(xml);
    const std::vector<std::byte> effect = bytecode(xml);
    Playback played(effect, {});
    played.wait(15);

    Playback woken(effect, kSleepy);
    go_away(woken.wait(1).world);
    EXPECT_EQ(woken.wait(13.5).world.stats().asleep, 1);
    come_back(woken.world);
    expect_alike(woken.wait(0.5), played);

    expect_alike(Playback(effect, {}, {.prewarm = 14.5F}).wait(0.5), played);

    Playback sought(effect, {});
    ASSERT_TRUE(sought.world.seek(sought.instance, 14.5));
    expect_alike(sought.wait(0.5), played);

    ASSERT_TRUE(sought.world.reload(sought.effect, effect));
    expect_alike(sought.wait(0.5), played.wait(0.5));
  }
}

TEST(CatchUp, SkippedBirthsUseUpTheirIds) {
  const std::string counter =
      emitter("<Spawn rate='100'/><Init name='position.x' value='id'/><KillAge age='0.5'/>");
  Playback woken(counter, kSleepy, {.radius = 1});
  go_away(woken.world);
  come_back(woken.wait(100, 10).world);
  EXPECT_NEAR(woken.wait(0.1, 10).particles().back().position[0], 10009, 1);
  EXPECT_LT(woken.counts().born, 100);
  ASSERT_TRUE(woken.world.seek(woken.instance, 5000));
  EXPECT_NEAR(woken.particles().back().position[0], 499999, 1);
}

TEST(CatchUp, AMovingInstanceHasItsTrail) {
  const std::vector<std::byte> smoke =
      bytecode(emitter("<Spawn rate='10' per='meter'/><KillAge age='3'/>"));
  // Round a circle of 10 m, at 10 m/s.
  const auto fly = [](Playback& rocket, int from, int to) {
    for (int frame = from + 1; frame <= to; ++frame) {
      rocket.world.move(rocket.instance,
                        {10 * std::sin(frame / 60.0), 10 - 10 * std::cos(frame / 60.0), 0});
      rocket.world.update(1.0 / 60);
    }
  };
  Playback played(smoke, {});
  fly(played, 0, 601);
  Playback woken(smoke, kSleepy);
  go_away(woken.world);
  fly(woken, 0, 600);
  EXPECT_EQ(woken.world.stats().asleep, 1);
  come_back(woken.world);
  fly(woken, 600, 601);
  expect_alike(woken, played);
  EXPECT_WITHIN(centre(woken.particles()), centre(played.particles()), 0.2);

  Playback straight(smoke, {});
  straight.instance_velocity = {10, 0, 0};
  ASSERT_TRUE(straight.run(20).world.reload(straight.effect, smoke));
  EXPECT_NEAR(static_cast<double>(straight.particles().size()), 300, 2);
  EXPECT_WITHIN(centre(straight.particles()), glm::dvec3(185, 0, 0), 0.2);
}

TEST(CatchUp, AParticlesTrailKeepsItsCurve) {
  const std::string arc = burst(1,
                                "<InitVelocity velocity='3 9 0'/><ForceField force='0 -9 "
                                "0'/><Trail duration='1' segments='10'/>");
  Playback woken(arc, kSleepy, {.radius = 1});
  go_away(woken.world);
  come_back(woken.wait(1.9).world);
  const Strip trail = Drawn(woken.wait(0.1).world).strips().at(0);
  ASSERT_GE(trail.size(), 10);
  for (const Joint& joint : trail) {
    const double age = joint.center.x / 3;
    EXPECT_NEAR(joint.center.y, 9 * age - 4.5 * age * age, 0.02);
  }
}

TEST(CatchUp, ATeleportOrTheEndOfALoopDoesNotReachIntoASleepersPast) {
  const std::string smoke =
      emitter("<Spawn rate='100'/><KillAge age='4'/>", "", "duration='1' loop='true'");
  Playback woken(smoke, kSleepy);
  go_away(woken.world);
  woken.wait(20).world.teleport(woken.instance, {{10, 0, 0}});
  woken.wait(0.5).world.set_looping(woken.instance, false);
  come_back(woken.wait(1.4).world);
  // Born from 18 s to 21 s, of which the last second was after the jump.
  const std::vector<Particle> all = woken.wait(0.1).particles();
  EXPECT_NEAR(static_cast<double>(all.size()), 300, 2);
  EXPECT_NEAR(centre(all).x, 10.0 / 3, 0.1);
}

TEST(CatchUp, LivesWithNoBoundCostWhatTheyTurnOutToBe) {
  const std::string sparks = emitter(
      "<Spawn rate='100'/><Init name='position' value='vec3(id, time, 0)'/><KillIf test='age > "
      "1'/>");
  for (const WorldSettings& settings : {WorldSettings(), kWholeSteps}) {
    Playback sought(sparks, settings);
    ASSERT_TRUE(sought.world.seek(sought.instance, 2000));
    const std::vector<Particle> all = sought.wait(1.0 / 60).particles();
    ASSERT_NEAR(static_cast<double>(all.size()), 100, 2);
    EXPECT_NEAR(all.back().position[0], 200'000, 2);
    EXPECT_NEAR(all.back().position[1], 2000, 0.02);
    EXPECT_LT(sought.counts().born, settings.catch_up_budget == kNoLimit ? 100 * 602 : 100 * 12);
  }
}

TEST(CatchUp, OneTooCostlyToReplayWholeStillTakesItsSubsteps) {
  Playback swarm(emitter("<Burst count='40000'/><InitSphere radius='1'/><ForceField force='-400 * "
                         "position'/><KillAge age='3000'/>"),
                 {});
  ASSERT_TRUE(swarm.world.seek(swarm.instance, 590));
  const std::vector<Particle> all = swarm.wait(0.2).particles();
  EXPECT_EQ(all.size(), 40000);
  for (const Particle& each : all) ASSERT_LT(glm::length(position(each)), 1.05);
}

// Each costs far more than a step's overhead, and far less than the budget.
struct Camp : testing::Test {
  static constexpr std::uint64_t kBudget = 100'000;

  Camp() {
    for (int fire = 0; fire < 100; ++fire)
      fires.push_back(world.play(effect, {.position = {0, 0, -((fire * 37) % 100)}, .radius = 1}));
    go_away(world);
    for (int frame = 0; frame < 100; ++frame) world.update(0.1);
    come_back(world);
  }

  // Updates until none is behind. No update may go far over the budget, or show a fire before a
  // nearer one.
  void expect_nearest_first() {
    int updates = 0;
    do {
      world.update(1.0 / 60);
      EXPECT_LE(world.stats().advanced, kBudget + 100 * 400);
      std::array<bool, 100> waits{};
      for (int fire = 0; fire < 100; ++fire)
        waits[(fire * 37) % 100] =
            world.visibility(fires[fire], {flat_view()}) == Visibility::CatchingUp;
      EXPECT_TRUE(std::ranges::is_sorted(waits));
      EXPECT_EQ(std::ranges::count(waits, true), world.stats().catching_up);
      EXPECT_NEAR(static_cast<double>(Drawn(world, flat_view(), {.cull = false}).quads.size()),
                  400.0 * (100 - world.stats().catching_up), 100);
    } while (++updates < 500 && world.stats().catching_up != 0);
    EXPECT_GT(updates, 5);
    EXPECT_EQ(world.stats().catching_up, 0);
  }

  WorldSettings settings = {.sleep = {.beyond = 500}, .catch_up_budget = kBudget};
  World world{settings};
  std::vector<std::byte> bytes =
      bytecode(emitter("<Spawn rate='100'/><InitVelocity speed='1'/><KillAge age='4'/>"));
  EffectId effect = *world.load(bytes);
  std::vector<InstanceId> fires;
};

TEST_F(Camp, WakesAndReloadsWithinItsBudgetNearestFirst) {
  expect_nearest_first();
  ASSERT_TRUE(world.reload(effect, bytes));
  expect_nearest_first();
}

TEST_F(Camp, ASnapshotHalfWayGoesOnAlike) {
  for (const bool reloads : {false, true}) {
    if (reloads) world.reload(effect, bytes);
    world.update(1.0 / 60);
    world.seek(fires[0], 7);
    ASSERT_GT(world.stats().catching_up, 0);
    World copy(settings);
    ASSERT_TRUE(copy.load(bytes) && copy.restore(snapshot_of(world)));
    for (int frame = 0; frame < 60; ++frame) {
      world.update(1.0 / 60);
      copy.update(1.0 / 60);
      ASSERT_EQ(copy.state_hash(), world.state_hash()) << frame;
    }
  }
}

TEST(CatchUp, OneThatCostsMoreThanTheBudgetEachStepStillGetsThere) {
  Playback heavy(kSpring, {.catch_up_budget = 1}, {.prewarm = 2});
  EXPECT_EQ(heavy.wait(0.5).world.stats().catching_up, 1);
  EXPECT_EQ(heavy.wait(2).world.stats().catching_up, 0);
  EXPECT_NEAR(static_cast<double>(heavy.counts().live), 50 * 4.5, 1);
}

TEST(Seek, ItsOwnTimeChangesNothing) {
  Playback jet(kSpring, {}, {.prewarm = 3});
  EXPECT_EQ(*jet.world.time(jet.instance), 3);
  for (const double wait : {1.0, 700.0}) {
    const std::vector<std::byte> before = snapshot_of(jet.wait(wait, 10).world);
    ASSERT_TRUE(jet.world.seek(jet.instance, *jet.world.time(jet.instance)));
    EXPECT_EQ(snapshot_of(jet.world), before);
  }
}

TEST(Seek, GoesByTheSameClockAsTimeAndKeepsAnEarlierStop) {
  Playback jet(emitter("<Spawn rate='100'/><KillAge age='9'/>", "", "prewarm='2'"));
  jet.wait(1).world.stop(jet.instance);
  for (const auto& [seconds, time, live] :
       {std::tuple(5.0, 5.0, 300), {3.5, 3.5, 300}, {0, 2, 200}, {5, 5, 500}}) {
    ASSERT_TRUE(jet.world.seek(jet.instance, seconds));
    EXPECT_EQ(*jet.world.time(jet.instance), time);
    EXPECT_EQ(jet.counts().live, live);
  }
}

TEST(Seek, CyclesKeepTheirPhaseAndTheirIdsOverADay) {
  for (const char* births : {"<Burst count='4' cycles='forever' interval='0.5'/>",
                             "<Spawn rate='256' duration='1 / 64' pause='31 / 64'/>"}) {
    Playback strobe(
        emitter(std::string(births) + "<Init name='position.x' value='id'/><KillAge age='0.4'/>"),
        {});
    ASSERT_TRUE(strobe.world.seek(strobe.instance, 86400.25));
    const std::vector<Particle> all = strobe.particles();
    ASSERT_EQ(all.size(), 4) << births;
    EXPECT_NEAR(all[0].age, 0.25, 0.005);
    EXPECT_EQ(all[0].position[0], 86400 * 2 * 4);
  }
}

TEST(Seek, AMonthCostsWhatAMinuteDoes) {
  constexpr double kMonth = 30 * 24 * 3600;
  const std::string puffs = "<Spawn rate='200' duration='0.05' pause='0.05'/><KillAge age='1'/>";
  for (const std::string& xml : {emitter(puffs), emitter(puffs, "", "duration='2' loop='true'")}) {
    Playback jet(xml, {});
    ASSERT_TRUE(jet.world.seek(jet.instance, kMonth));
    EXPECT_EQ(jet.wait(1).world.stats().catching_up, 0);
    EXPECT_NEAR(static_cast<double>(jet.counts().live), 100, 2);
    EXPECT_LT(jet.counts().born, 1300);
    EXPECT_NEAR(*jet.world.time(jet.instance), kMonth + 1, 1e-6);
  }
}

}  // namespace
}  // namespace mote::test::catch_up_tests
