// Forces and integration against closed forms.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "tests/support/playback.hpp"
#include "tests/support/statistics.hpp"

namespace mote::test::motion_tests {
namespace {

using V = glm::dvec3;

std::string one_particle(const std::string& ops) {
  return emitter("<Burst count='1'/><KillAge age='100'/>" + ops);
}

TEST(Integrate, MatchesTheClosedFormAtAnyFrameRateAndDrag) {
  const V start(3, 8, -2);
  const V force(1, -9.8, 0.5);
  for (const double drag : {0.0, 1e-4, 0.01, 0.5, 5.0, 11.9, 12.1, 60.0, 1000.0}) {
    for (const double fps : {12.0, 30.0, 60.0, 144.0, 1000.0}) {
      SCOPED_TRACE(fmt::format("drag {} at {} fps", drag, fps));
      Playback playback(one_particle(fmt::format(
          "<InitVelocity velocity='3 8 -2'/><ForceField force='1 -9.8 0.5'/><Drag amount='{}'/>",
          drag)));
      const Particle particle = playback.run(2, fps).only();
      const double reach = drag == 0 ? 2 : -std::expm1(-2 * drag) / drag;
      const V exact = start * reach + force * (drag == 0 ? 2 : (2 - reach) / drag);
      const V exact_velocity = start * std::exp(-2 * drag) + force * reach;
      // The path is at least as long as the straight line, so this is within 0.1% of it.
      EXPECT_WITHIN(position(particle), exact, 0.001 * glm::length(exact));
      EXPECT_WITHIN(velocity(particle), exact_velocity, 0.001 * glm::length(exact_velocity));
    }
  }
}

TEST(Integrate, AFountainIsTheSameAt15And240Fps) {
  const auto fountain = [](double fps) {
    Playback playback(project_effect("bench/workloads/fountain.xml"));
    playback.world.set(playback.instance, "rate", 777.0F);
    return playback.run(2, fps).particles();
  };
  const std::vector<Particle> slow = fountain(15);
  const std::vector<Particle> fast = fountain(240);
  ASSERT_EQ(slow.size(), fast.size());
  for (std::size_t i = 0; i < slow.size(); ++i)
    EXPECT_WITHIN(position(slow[i]), position(fast[i]), 2e-4);
}

TEST(Integrate, ASpringKeepsItsEnergy) {
  Playback playback(
      one_particle("<Init name='position.x' value='1'/><ForceField force='-4 * position'/>"));
  const Particle particle = playback.run(30).only();
  EXPECT_NEAR(std::hypot(particle.position[0], particle.velocity[0] / 2), 1, 1e-3);
  EXPECT_NEAR(particle.position[0], std::cos(60), 0.01);
}

TEST(Integrate, AVelocityThatDecaysStopsBeforeItIsDenormal) {
  Playback playback(one_particle("<InitVelocity velocity='1 0 0'/><Drag amount='20'/>"));
  for (int step = 0; step < 400; ++step) {
    ASSERT_NE(std::fpclassify(playback.run(1.0 / 60).only().velocity[0]), FP_SUBNORMAL);
  }
  EXPECT_EQ(playback.only().velocity[0], 0);
}

TEST(Drag, CarriesAParticleTowardsTheWind) {
  const Particle particle =
      Playback(one_particle("<Drag amount='2' wind='5 0 0'/><Drag amount='1'/>")).run(1).only();
  EXPECT_WITHIN(velocity(particle), V(10.0 / 3 * (1 - std::exp(-3)), 0, 0), 1e-5);
}

// Seconds: a step that is not cut into substeps.
constexpr double kInstant = 1.0 / 128;

// The acceleration at scattered points, from the velocity after one step from rest.
template <class Exact>
void expect_field(const std::string& op, Exact exact) {
  const std::string scatter = "<Burst count='500'/><InitOBB size='8'/><KillAge age='4 / 128'/>";
  const std::vector<Particle> before = Playback(emitter(scatter)).start().particles();
  const std::vector<Particle> after =
      Playback(emitter(scatter + op)).run(kInstant, 1 / kInstant).particles();
  ASSERT_EQ(after.size(), 500U);
  for (std::size_t i = 0; i < after.size(); ++i)
    EXPECT_WITHIN(velocity(after[i]) / kInstant, exact(position(before[i])), 2e-5) << op;
}

TEST(Forces, AttractPointFallsLinearlyToItsRadius) {
  const V point(1, 2, 0);
  expect_field("<AttractPoint point='1 2 0' magnitude='-3'/>",
               [&](V at) { return -3.0 * glm::normalize(point - at); });
  // Halfway through the step t is 1/8, so the magnitude is 6 and the radius 5.
  expect_field(
      "<AttractPoint point='1 2 0' magnitude='0: 4; 1: 20' radius='0: 6; 0.25: 4'/>", [&](V at) {
        return glm::normalize(point - at) * 6.0 * std::max(1 - distance(point, at) / 5, 0.0);
      });
  EXPECT_EQ(velocity(Playback(one_particle("<AttractPoint magnitude='9'/>")).run(0.1).only()),
            V(0));
}

TEST(Forces, VortexTurnsAboutItsAxisAndPullsTowardsIt) {
  expect_field("<Vortex magnitude='2'/>",
               [](V at) { return 2.0 * glm::normalize(V(at.z, 0, -at.x)); });
  expect_field("<Vortex point='1 0 0' axis='0 0 7' magnitude='2' pull='3' radius='4'/>", [](V at) {
    const V out(at.x - 1, at.y, 0);
    return (2.0 * V(-out.y, out.x, 0) - 3.0 * out) / glm::length(out) *
           std::max(1 - glm::length(out) / 4, 0.0);
  });
}

TEST(Forces, TurbulenceHasNoDivergenceAndItsStatedStrength) {
  constexpr double kStep = 1.0 / 256;
  const auto field = [](const V& shift, int octaves) {
    return Playback(
               emitter(fmt::format(R"(<Burst count="4000"/><InitOBB size="16" center="{} {} {}"/>
        <Turbulence magnitude="3" octaves="{}"/><KillAge age="4"/>)",
                                   shift.x, shift.y, shift.z, octaves)))
        .run(kInstant, 1 / kInstant)
        .particles();
  };
  const auto squared = [](const Particle& p) {
    return glm::dot(velocity(p), velocity(p)) / (kInstant * kInstant);
  };
  EXPECT_NEAR(std::sqrt(mean(measure(field(V(0), 1), squared))), 3, 0.1);
  EXPECT_NEAR(std::sqrt(mean(measure(field(V(0), 2), squared))), 3 * std::sqrt(1.25), 0.1);

  Samples divergence(4000);
  double slopes = 0;
  for (int axis = 0; axis < 3; ++axis) {
    V shift(0);
    shift[axis] = kStep;
    const std::vector<Particle> ahead = field(shift, 2);
    const std::vector<Particle> behind = field(-shift, 2);
    for (std::size_t i = 0; i < divergence.size(); ++i) {
      const double slope =
          (ahead[i].velocity[axis] - behind[i].velocity[axis]) / (2 * kStep * kInstant);
      divergence[i] += slope;
      slopes += std::abs(slope) / 4000;
    }
  }
  EXPECT_GT(slopes, 10);
  EXPECT_LT(std::ranges::max(measure(divergence, [](double each) { return std::abs(each); })),
            0.005 * slopes);
}

TEST(LimitSpeed, CapsBothTheSpeedAndTheDistance) {
  Playback fast(one_particle("<InitVelocity velocity='30 40 0'/><LimitSpeed speed='5'/>"));
  EXPECT_WITHIN(position(fast.run(1, 10).only()), V(3, 4, 0), 1e-5);
  EXPECT_WITHIN(velocity(fast.only()), V(3, 4, 0), 1e-6);
  Playback falling(one_particle("<ForceField force='0 -10 0'/><LimitSpeed speed='5'/>"));
  EXPECT_WITHIN(velocity(falling.run(0.2).only()), V(0, -2, 0), 1e-5);
  EXPECT_WITHIN(velocity(falling.run(2).only()), V(0, -5, 0), 1e-6);
}

TEST(Rates, ChangeSizeColourAndOpacityWithinTheirLimits) {
  Playback playback(one_particle(R"(<InitSize size="1"/><InitColor color="1 1 0.5 0.5"/>
      <SizeRate rate="-0.5"/><ColorRate rate="1 -0.25 -1"/><AlphaRate rate="0.2"/>)"));
  const Particle early = playback.run(1).only();
  EXPECT_NEAR(early.size, 0.5, 1e-5);
  EXPECT_WITHIN(V(early.color[0], early.color[1], early.color[2]), V(2, 0.75, 0), 1e-5);
  EXPECT_NEAR(early.color[3], 0.7, 1e-5);
  const Particle late = playback.run(3).only();
  EXPECT_EQ(late.size, 0);
  EXPECT_EQ(late.color[3], 1);
}

TEST(Rates, ARandomOneIsEachParticlesOwnForLife) {
  Playback playback(emitter(
      "<Burst count='5000'/><InitSize size='0'/><SizeRate rate='3 +- 1'/><KillAge age='9'/>"));
  const Samples fractions =
      measure(playback.run(2).particles(), [](const Particle& p) { return (p.size - 4) / 4; });
  EXPECT_LT(non_uniformity(fractions), kUniformLimit);
}

TEST(Rotation, TurnsAtItsSpin) {
  Playback playback(
      one_particle("<InitRotation rotation='30' spin='-45'/><Set name='size' value='rotation'/>"));
  EXPECT_NEAR(playback.run(2).only().size, -60, 1e-3);
}

TEST(Factors, AParticlesFirstColourAndSizeAreItsCurvesAtThatAge) {
  Playback playback(emitter(R"(<Spawn rate="500"/><InitColor color="0.5 1 1 1"/><InitSize size="2"/>
      <ColorAge color="0: 1 0 0 0; 0.1: 0 1 0 1"/><SizeAge size="0: 0; 1: 100"/><KillAge age="2"/>)"));
  const std::vector<Particle> newborn = playback.run(0.1, 10).particles();
  ASSERT_EQ(newborn.size(), 50U);
  for (std::size_t i = 0; i < newborn.size(); ++i) {
    const double age = 0.1 - static_cast<double>(i + 1) / 500;
    EXPECT_NEAR(newborn[i].age, age, 1e-7);
    EXPECT_NEAR(newborn[i].color[0], 0.5 * (1 - age / 0.2), 1e-6);
    EXPECT_NEAR(newborn[i].color[3], age / 0.2, 1e-6);
    EXPECT_NEAR(newborn[i].size, 2 * 100 * age / 2, 1e-5);
  }
}

TEST(Factors, StackLeaveTheStoredValueAloneAndTakeATimeMultiplier) {
  Playback playback(one_particle(
      R"(<InitSize size="1"/><SizeAge size="2"/><SizeAge size="0: 0; 1: 10" timeMultiplier="0.25"/>
      <Set name="size" value="size + dt"/><Set name="position.x" value="size"/>
      <ColorAge color="0: #000; 1: #fff" timeMultiplier="0.1"/><AlphaAge alpha="0.5"/>)"));
  const Particle particle = playback.run(2).only();
  EXPECT_NEAR(particle.size, 3 * 2 * 5, 1e-3);
  EXPECT_NEAR(particle.position[0], 3 * 2 * 5, 1e-3);
  EXPECT_NEAR(particle.color[0], 0.2, 1e-5);
  EXPECT_EQ(particle.color[3], 0.5);
}

TEST(Deaths, EachKindComesAtItsMoment) {
  const std::vector<std::pair<const char*, double>> table = {
      {"", 1},
      {"<KillAge age='0.7'/><KillAge age='0.4'/>", 0.4},
      {"<Init name='life' value='0.3'/>", 0.3},
      {"<InitVelocity velocity='0 3 0'/><ForceField force='0 -10 0'/><KillIf test='position.y < "
       "0'/>",
       0.6},
      {"<InitVelocity velocity='3 4 0'/><KillDistance distance='10'/>", 2},
      {"<AlphaRate rate='-0.5'/><KillFaint below='0.25'/>", 1.5},
      {"<ColorRate rate='-1'/><KillFaint below='0.25'/><Billboard blend='additive'/>", 0.75},
      {"<AlphaAge alpha='0: 0; 0.5: 1; 1: 0'/><KillFaint below='0.5'/><KillAge age='2'/>", 1.5},
  };
  for (const auto& [ops, moment] : table) {
    Playback playback(emitter(std::string("<Burst count='1'/>") + ops));
    EXPECT_EQ(playback.run(moment - 0.01, 100).counts().live, 1U) << ops;
    EXPECT_EQ(playback.run(0.02, 100).counts().died, 1U) << ops;
  }
}

TEST(Deaths, AParticleThatTurnsNonFiniteIsKilledAndCounted) {
  for (const char* ops :
       {"<ForceField force='vec3(1 / mod(id, 2))'/>", "<InitSize size='1 / mod(id, 2)'/>",
        "<Set name='color.g' value='0 / mod(id, 2)'/>", "<InitOBB center='vec3(1 / mod(id, 2))'/>",
        "<InitVelocity velocity='vec3(3e38 * mod(id, 2))'/><ForceField force='0 0 1'/>"}) {
    Playback playback(emitter(std::string("<Burst count='100'/><KillAge age='9'/>") + ops));
    const ParticleCounts counts = playback.run(2).counts();
    EXPECT_EQ(counts.live, 50U) << ops;
    EXPECT_EQ(counts.non_finite, 50U) << ops;
    EXPECT_EQ(counts.died, 50U) << ops;
  }
}

}  // namespace
}  // namespace mote::test::motion_tests
