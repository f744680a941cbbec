// A server that has run for a month shows what it did in its first minute.
#include <gtest/gtest.h>

#include <map>
#include <numbers>

#include "tests/support/cloud.hpp"
#include "tests/support/drawn.hpp"

namespace mote::test::long_run_tests {
namespace {

constexpr double kMonth = 30 * 24 * 3600;

// Consecutive particles, of ids near 2.6 billion.
std::vector<Particle> late_births(const std::string& ops, std::uint32_t emitter_index = 0) {
  Playback jet(emitter("<Spawn rate='1000'/><KillAge age='0.1'/>" + ops));
  EXPECT_TRUE(jet.world.seek(jet.instance, kMonth));
  std::vector<Particle> all = jet.particles(emitter_index);
  EXPECT_GE(all.size(), 90);
  return all;
}

// Each one's x is `step` on from that of the one before, round `period`.
void expect_steps(const std::vector<Particle>& all, double step, double period) {
  for (std::size_t i = 1; i < all.size(); ++i)
    ASSERT_NEAR(std::remainder(all[i].position[0] - all[i - 1].position[0] - step, period), 0, 1e-3)
        << i;
}

TEST(AfterAMonth, WhatRepeatsWithIdTakesEveryValue) {
  expect_steps(late_births("<Init name='position.x' value='mod(id, 12)'/>"), 1, 12);
  expect_steps(late_births("<Init name='position.x' value='(3 * id + 1) % 7'/>"), 3, 7);
  expect_steps(late_births("<Init name='position.x' value='fract(id * 0.618)'/>"), 0.618, 1);
  expect_steps(late_births("<Init name='position.x' value='fract(id / 5)'/>"), 0.2, 1);
  expect_steps(late_births("<Set name='position' value='vec3(mod(id, 12), age, 0)'/>"), 1, 12);
  expect_steps(late_births("<Init name='position.x' value='atan(sin(id * 0.5), cos(id * 0.5))'/>"),
               0.5, 2 * std::numbers::pi);
  expect_steps(
      late_births("<Emit on='birth' emitter='c' count='1'/></Emitter><Emitter name='c'><KillAge "
                  "age='0.1'/><Init name='position.x' value='mod(parent.id, 12)'/>",
                  1),
      1, 12);
}

TEST(AfterAMonth, SoDoWholeNumbersThatAreMadeFromIdOrTime) {
  for (const char* value : {"mod(int(id / 3), 4)", "mod(round(id / 5), 4)", "mod(ceil(id / 2), 4)",
                            "id - floor(id / 4) * 4", "mod(floor(time * 100), 4)",
                            "mod(int(time * 100), 4)", "mod(round(time * 100), 4)"}) {
    std::map<double, int> counts;
    for (const Particle& each :
         late_births(std::string("<Init name='position.x' value='") + value + "'/>"))
      ++counts[each.position[0]];
    EXPECT_EQ(counts.size(), 4) << value;
    for (const double whole : {0, 1, 2, 3}) EXPECT_NEAR(counts[whole], 25, 7) << value;
  }
}

TEST(AfterAMonth, AgeHasNotDriftedAndStillAdvances) {
  Playback beacon(
      emitter("<Burst count='1'/><KillAge age='1e7'/><InitSize size='1'/><SizeAge size='1 + "
              "fract(age)'/><InitRotation spin='90'/>"));
  EXPECT_NEAR(beacon.wait(600, 144).only().age, 600, 0.02);
  const double size = beacon.wait(kMonth, 1.0 / 3600).only().size;
  for (int frame = 1; frame <= 120; ++frame)
    ASSERT_NEAR(std::remainder(beacon.wait(1.0 / 60).only().size - size - frame / 60.0, 1), 0, 1e-3)
        << frame;

  const auto angle = [&] {
    const QuadRecord quad = Drawn(beacon.world).quads.at(0);
    return std::atan2(quad.right[1], quad.right[0]);
  };
  const double before = angle();
  beacon.wait(0.5);
  EXPECT_NEAR(std::remainder(angle() - before, 2 * std::numbers::pi), std::numbers::pi / 4, 1e-3);
}

TEST(LongLife, EndsOnTimeAndIsCosted) {
  const std::string xml =
      emitter("<Burst count='1' cycles='forever' interval='400'/><KillAge age='1000'/>");
  Playback ember(xml);
  EXPECT_EQ(ember.wait(999.9, 60).counts().died, 0);
  EXPECT_EQ(ember.wait(0.2, 60).counts().died, 1);
  EXPECT_EQ(effect_cost(bytecode(xml))->particles.value, 3);
}

TEST(AfterAMonth, AnOldParticleStillEmitsEvenly) {
  Playback hive(
      "<Effect><Emitter><Burst count='1'/><KillAge age='1e6'/><Emit on='alive' emitter='bee' "
      "rate='7'/></Emitter><Emitter name='bee'><KillAge age='1'/></Emitter></Effect>");
  const std::vector<Particle> bees = hive.wait(360000, 1.0 / 600).wait(2).particles(1);
  ASSERT_NEAR(static_cast<double>(bees.size()), 7, 1);
  for (std::size_t i = 1; i < bees.size(); ++i)
    EXPECT_NEAR(bees[i - 1].age - bees[i].age, 1.0 / 7, 1e-3);
}

TEST(AfterAMonth, AnIncludedLoopKeepsItsClock) {
  const TempFolder folder;
  folder.write("pulse.xml", emitter("<Spawn rate='100' duration='0.5'/><Init name='position.x' "
                                    "value='time'/><KillAge age='9'/>",
                                    "", "duration='2' loop='true'"));
  Playback both(bytecode("<Effect><Include file='pulse.xml'/><Emitter/></Effect>", {},
                         folder.path / "both.xml"));
  ASSERT_TRUE(both.world.seek(both.instance, kMonth + 1));
  const std::vector<Particle> all = both.particles();
  EXPECT_NEAR(static_cast<double>(all.size()), 5 * 50, 1);
  for (const Particle& each : all)
    ASSERT_NEAR(std::remainder(1 - each.age - each.position[0], 2), 0, 1e-3) << each.age;
}

TEST(FarBehind, AParticleKeepsItsSpeed) {
  for (const int crowd : {0, 10}) {
    Playback smoke(burst(1, "<InitVelocity velocity='0.1 0.2 0'/>"));
    for (int other = 0; other < crowd; ++other) smoke.world.play(smoke.effect);
    smoke.wait(1).world.teleport(smoke.instance, {{100'000, -200'000, 0}});
    EXPECT_WITHIN(position(smoke.wait(20).particles().at(0)), glm::dvec3(2.1, 4.2, 0), 0.06);
  }
}

TEST(Turbulence, DiffersByInstanceUnlessItIsShared) {
  const auto gap = [](const std::string& shared) {
    const std::vector<std::byte> torch =
        bytecode(burst(1, "<Turbulence magnitude='2' " + shared + "/>"));
    return distance(position(Playback(torch, kWholeSteps, {.seed = 1}).wait(1).only()),
                    position(Playback(torch, kWholeSteps, {.seed = 2}).wait(1).only()));
  };
  EXPECT_GT(gap(""), 0.1);
  EXPECT_EQ(gap("shared='true'"), 0);
}

}  // namespace
}  // namespace mote::test::long_run_tests
