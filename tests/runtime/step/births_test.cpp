// Spawn and Burst, and the effect's own clock.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <set>

#include "tests/support/playback.hpp"
#include "tests/support/statistics.hpp"

namespace mote::test::births_tests {
namespace {

constexpr std::array kFrameRates = {1.0, 12.0, 15.0, 60.0, 144.0, 240.0, 1000.0};

double born(const std::string& ops, double seconds, double fps, const std::string& settings = "") {
  return static_cast<double>(Playback(emitter(ops, "", settings)).run(seconds, fps).counts().born);
}

TEST(Spawn, BirthsAreRateTimesTimeAtAnyFrameRate) {
  for (const double fps : kFrameRates) {
    for (const double rate : {0.7, 1.0, 33.3, 100.0, 66667.0}) {
      EXPECT_EQ(born(fmt::format("<Spawn rate='{}'/>", rate), 3, fps), std::floor(3 * rate))
          << rate << " at " << fps;
    }
    EXPECT_EQ(born("", 3, fps), 30);
  }
}

TEST(Spawn, ARateThatChangesIsIntegratedAlikeAtAnyFrameRate) {
  for (const double fps : kFrameRates) {
    EXPECT_NEAR(born("<Spawn rate='100 + 200 * time'/>", 2, fps), 600, 1) << fps;
    EXPECT_NEAR(born("<Spawn rate='0: 0; 0.03: 10000; 0.1: 0'/>", 2, fps), 500, 1) << fps;
    EXPECT_NEAR(born("<Spawn rate='500 * (1 + sin(5 * time))'/>", 2, fps),
                1000 + 100 * (1 - std::cos(10)), 1)
        << fps;
    EXPECT_NEAR(born("<Spawn rate='100 - 100 * time'/>", 2, fps), 50, 1) << fps;
  }
}

TEST(Spawn, AnEmitterShorterThanAFrameStillEmitsItsShare) {
  for (const double fps : kFrameRates) {
    EXPECT_EQ(born("<Spawn rate='1000' start='0.101' duration='0.005'/>", 1, fps), 5) << fps;
    EXPECT_EQ(born("<Spawn rate='10000'/>", 1, fps, "duration='0.002'"), 20) << fps;
  }
}

TEST(Spawn, APauseRepeatsItAndTheRemainderCarriesOver) {
  for (const double fps : kFrameRates) {
    // On from 0.1, 0.6, 1.1, 1.6, 2.1 and 2.6 s.
    EXPECT_EQ(born("<Spawn rate='100' start='0.1' duration='0.2' pause='0.3'/>", 3, fps), 120)
        << fps;
    EXPECT_EQ(born("<Spawn rate='3' duration='0.1' pause='0.2'/>", 3, fps), 3) << fps;
    // Each round of the loop has one whole cycle and half of another.
    EXPECT_EQ(
        born("<Spawn rate='100' duration='0.4' pause='0.4'/>", 3, fps, "duration='1' loop='true'"),
        180)
        << fps;
  }
  EXPECT_EQ(born("<Spawn duration='0' pause='0'/>", 1, 60), 0);
  EXPECT_FALSE(compile(emitter("<Spawn pause='1'/>"), "test.xml").ok());
}

TEST(Spawn, EachCycleDrawsItsOwnDurationAndPause) {
  const std::string xml =
      emitter("<Spawn rate='200' duration='0.1 .. 0.3' pause='0.2 .. 0.6'/><KillAge age='99'/>");
  Playback playback(xml);
  const std::vector<Particle> all = playback.run(60).particles();
  Samples durations;
  Samples pauses;
  for (std::size_t i = 1, first = 0; i < all.size(); ++i) {
    const double gap = all[i - 1].age - all[i].age;
    if (gap < 0.1) continue;
    durations.push_back((static_cast<double>(i - first) / 200 - 0.1) / 0.2);
    pauses.push_back((gap - 0.005 - 0.2) / 0.4);
    first = i;
  }
  EXPECT_NEAR(static_cast<double>(pauses.size()), 100, 10);
  EXPECT_LT(non_uniformity(durations), kUniformLimit);
  EXPECT_LT(non_uniformity(pauses), kUniformLimit);
  EXPECT_EQ(Playback(xml).run(60, 7).counts().born, all.size());
  EXPECT_GE(effect_cost(bytecode(xml))->particles.value, all.size());
}

TEST(Spawn, SeveralKeepTheirOwnRemaindersAndInterleaveInTime) {
  Playback playback(emitter(
      "<Spawn rate='2.6'/><Spawn rate='3.7'/><Burst count='1' time='0.5'/><KillAge age='9'/>"));
  const Samples births =
      measure(playback.run(1, 1).particles(), [](const Particle& p) { return 1 - p.age; });
  const Samples expected = {1 / 3.7, 1 / 2.6, 0.5, 2 / 3.7, 2 / 2.6, 3 / 3.7};
  ASSERT_EQ(births.size(), expected.size());
  for (std::size_t i = 0; i < births.size(); ++i) EXPECT_NEAR(births[i], expected[i], 1e-6);
}

TEST(Spawn, AMeanWithAVarianceIsDrawnEachStep) {
  Playback playback(emitter("<Spawn rate='60000 +- 30000'/><KillAge age='0'/>"));
  Samples fractions;
  for (std::uint64_t before = 0; fractions.size() < 1000; before = playback.counts().born) {
    fractions.push_back((static_cast<double>(playback.run(1.0 / 60).counts().born - before) - 500) /
                        1000);
  }
  EXPECT_LT(non_uniformity(fractions), kUniformLimit);
}

TEST(Spawn, PerMetreLeavesEvenlySpacedBirthsAlongThePath) {
  for (const double fps : {15.0, 144.0}) {
    Playback playback(emitter("<Spawn rate='10' per='metre'/><KillAge age='9'/>"));
    EXPECT_EQ(playback.run(1, fps).counts().born, 0U);
    playback.instance_velocity = {3, 0, 4};
    const std::vector<Particle> trail = playback.run(2, fps).particles();
    ASSERT_EQ(trail.size(), 100U);
    for (std::size_t i = 0; i < trail.size(); ++i) {
      EXPECT_WITHIN(position(trail[i]), glm::dvec3(0.06, 0, 0.08) * static_cast<double>(i + 1),
                    1e-5);
    }
  }
}

TEST(Spawn, PerScreenAreaFollowsTheShareOfTheScreenCovered) {
  const auto births_from = [](const std::vector<double>& distances) {
    Playback playback(emitter(
        "<Spawn rate='100000' per='screenArea'/><InitSphere radius='2'/><KillAge age='0'/>"));
    std::vector<Camera> views;
    views.reserve(distances.size());
    for (const double z : distances)
      views.push_back(Camera::look_at({0, 0, z}, {}, {.fov = 90, .aspect = 2}));
    playback.world.set_views(views);
    return static_cast<double>(playback.run(1).counts().born);
  };
  // At 10 m the screen spans 40 × 20 m.
  const double at_ten = 100000 * std::numbers::pi * 4 / 800;
  EXPECT_NEAR(births_from({10}), at_ten, 1);
  EXPECT_NEAR(births_from({20}), at_ten / 4, 1);
  EXPECT_NEAR(births_from({20, 10}), at_ten, 1);
  EXPECT_EQ(births_from({0.1}), 100000);
  EXPECT_EQ(births_from({}), 100000);
}

TEST(Burst, FiresEachCycleAtItsOwnMomentWithItsOwnCount) {
  for (const double fps : kFrameRates) {
    Playback playback(emitter(
        "<Burst count='0: 0; 1: 10' time='0.1' cycles='3' interval='0.2'/><KillAge age='9'/>"));
    const Samples births =
        measure(playback.run(1, fps).particles(), [](const Particle& p) { return 1 - p.age; });
    const Samples expected = {0.1, 0.3, 0.3, 0.3, 0.5, 0.5, 0.5, 0.5, 0.5};
    ASSERT_EQ(births.size(), expected.size()) << fps;
    for (std::size_t i = 0; i < births.size(); ++i)
      EXPECT_NEAR(births[i], expected[i], 2e-5) << fps;
    EXPECT_EQ(born("<Burst count='5' cycles='Forever' interval='0.3'/>", 2, fps), 35);
  }
}

TEST(Burst, RandomCountsAndIntervalsDoNotDependOnTheFrameRate) {
  const std::string ops = "<Burst count='2.5 +- 2' cycles='forever' interval='0.01 .. 0.03'/>";
  EXPECT_NEAR(born(ops, 20, 15), 2500, 150);
  EXPECT_EQ(born(ops, 20, 15), born(ops, 20, 240));
}

TEST(Loop, WrapsTimeAndDrawsAfreshEachRound) {
  for (const double fps : {1.0, 7.0, 60.0}) {
    Playback playback(
        emitter(R"xml(<Burst count="1" time="0.1"/><InitColor color="vec3(time, rand(0, 1), 0)"/>
        <Set name="size" value="time"/><KillAge age="9"/>)xml",
                "", "duration='0.3' loop='true'"));
    std::set<float> draws;
    for (const Particle& particle : playback.run(2, fps).particles()) {
      EXPECT_NEAR(particle.color[0], 0.1, 1e-6);
      EXPECT_NEAR(particle.size, 0.2, 1e-6);
      draws.insert(particle.color[1]);
    }
    EXPECT_EQ(draws.size(), 7U) << fps;
    EXPECT_EQ(born("<Spawn rate='100' duration='0.1'/>", 2, fps, "duration='0.5' loop='true'"), 40);
  }
}

TEST(Prewarm, HasRunBeforeTheFirstFrame) {
  const std::vector<Particle> particles =
      Playback(emitter("<Spawn rate='10'/><KillAge age='9'/>", "", "prewarm='2.05'"))
          .start()
          .particles();
  ASSERT_EQ(particles.size(), 20U);
  EXPECT_NEAR(particles[0].age, 1.95, 1e-5);
}

TEST(Capacity, LimitsTheLivingAndCountsTheRest) {
  Playback playback(
      "<Effect><Emitter capacity='30'><Spawn rate='100'/><KillAge age='9'/></Emitter></Effect>");
  const ParticleCounts counts = playback.run(1).counts();
  EXPECT_EQ(counts.live, 30U);
  EXPECT_EQ(counts.dropped, 70U);
}

TEST(Moving, WorldParticlesStayBehindAndLocalOnesFollow) {
  Playback playback(R"(<Effect>
      <Emitter><Burst count="1" time="0.25"/><InitVelocity inherit="0.5"/><Set name="size" value="position.x"/></Emitter>
      <Emitter space="local"><Burst count="1" time="0.25"/><InitVelocity velocity="0 1 0"/></Emitter>
      <Emitter><Burst count="1"/><KillDistance distance="7.9"/></Emitter></Effect>)");
  playback.instance_velocity = {8, 0, 0};
  playback.run(1, 7);
  EXPECT_WITHIN(position(playback.only(0)), glm::dvec3(2 + 4 * 0.75, 0, 0), 1e-5);
  EXPECT_NEAR(playback.only(0).size, 5 - 8, 1e-5);
  EXPECT_WITHIN(position(playback.only(1)), glm::dvec3(8, 0.75, 0), 1e-5);
  EXPECT_EQ(playback.counts(2).died, 1U);
}

}  // namespace
}  // namespace mote::test::births_tests
