// Shapes and random draws. Each shape is mapped to coordinates that must be uniform and
// independent.

#define GLM_ENABLE_EXPERIMENTAL
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <glm/geometric.hpp>
#include <glm/gtx/euler_angles.hpp>
#include <numbers>

#include "tests/support/playback.hpp"
#include "tests/support/statistics.hpp"

namespace mote::test::shapes_tests {
namespace {

using V = glm::dvec3;
using Coordinate = std::function<double(V position, V velocity)>;

constexpr double kPi = std::numbers::pi;

std::vector<Particle> scatter(const std::string& ops, const std::string& settings = "") {
  return Playback(emitter("<Burst count='40000'/>" + ops, "", settings)).start().particles();
}

void expect_uniform_and_independent(const std::vector<Samples>& coordinates) {
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    EXPECT_GE(std::ranges::min(coordinates[i]), -1e-5) << "coordinate " << i;
    EXPECT_LE(std::ranges::max(coordinates[i]), 1 + 1e-5) << "coordinate " << i;
    EXPECT_LT(non_uniformity(coordinates[i]), kUniformLimit) << "coordinate " << i;
    for (std::size_t j = 0; j < i; ++j) {
      EXPECT_LT(dependence(coordinates[i], coordinates[j]), kIndependentLimit) << i << " and " << j;
    }
  }
}

void expect_uniform(const std::vector<Particle>& particles,
                    const std::vector<Coordinate>& coordinates) {
  std::vector<Samples> samples;
  samples.reserve(coordinates.size());
  for (const Coordinate& of : coordinates) {
    samples.push_back(
        measure(particles, [&](const Particle& p) { return of(position(p), velocity(p)); }));
  }
  expect_uniform_and_independent(samples);
}

void expect_launch(const std::vector<Particle>& particles,
                   const std::function<V(V)>& direction_at) {
  const auto error = [&](const Particle& p) {
    return distance(velocity(p), glm::normalize(direction_at(position(p))));
  };
  EXPECT_LT(std::ranges::max(measure(particles, error)), 2e-5);
}

// From +X, anticlockwise seen from above.
double turns(V vector) { return std::fmod(std::atan2(-vector.z, vector.x) / (2 * kPi) + 1, 1); }

const std::string kLaunch = "<InitVelocity speed='1'/>";

TEST(Shapes, ABoxTurnsAboutXThenYThenZ) {
  const glm::dmat3 turn =
      glm::eulerAngleZYX(glm::radians(70.0), glm::radians(-45.0), glm::radians(20.0));
  const auto along = [&](int axis, double size) -> Coordinate {
    return [=](V at, V) { return glm::dot(at - V(1, 2, 3), turn[axis]) / size + 0.5; };
  };
  const auto particles =
      scatter("<InitOBB center='1 2 3' size='4 1 2' rotation='20 -45 70'/>" + kLaunch);
  expect_uniform(particles, {along(0, 4), along(1, 1), along(2, 2)});
  expect_launch(particles, [&](V) { return turn[1]; });
}

TEST(Shapes, ASphereIsUniformByVolumeAndLaunchesOutward) {
  // The launch is written first, and still takes the shape's direction.
  const auto particles = scatter(kLaunch + "<InitSphere radius='2' innerRadius='1' arc='270'/>");
  expect_uniform(particles, {[](V at, V) { return (std::pow(glm::length(at), 3) - 1) / 7; },
                             [](V at, V) { return glm::normalize(at).y / 2 + 0.5; },
                             [](V at, V) { return turns(at) / 0.75; }});
  expect_launch(particles, [](V at) { return at; });
}

TEST(Shapes, ADiscIsUniformByAreaAndLaunchesWithinItsEjectionAngle) {
  const auto particles =
      scatter("<InitDisc radius='3' innerRadius='1'/><InitVelocity speed='5 +- 2' spread='60'/>");
  expect_uniform(particles, {[](V at, V) { return (glm::dot(at, at) - 1) / 8; },
                             [](V at, V) { return turns(at); },
                             [](V, V heading) { return (glm::length(heading) - 3) / 4; },
                             [](V, V heading) { return (1 - glm::normalize(heading).y) / 0.5; },
                             [](V, V heading) { return turns(heading); }});
  EXPECT_TRUE(std::ranges::all_of(particles, [](const Particle& p) { return p.position[1] == 0; }));
}

TEST(Shapes, ARectangleLaunchesOffItsTurnedPlane) {
  const auto particles = scatter("<InitRect size='4 2' rotation='90 0 0'/>" + kLaunch);
  expect_uniform(particles,
                 {[](V at, V) { return at.x / 4 + 0.5; }, [](V at, V) { return at.y / 2 + 0.5; }});
  expect_launch(particles, [](V) { return V(0, 0, 1); });
}

TEST(Shapes, AConeIsUniformByVolumeAndLaunchesFromItsApex) {
  // At 45° with a narrow end of radius 1, the apex is 1 below it.
  const auto particles = scatter("<InitCone angle='45' height='2' radius='1'/>" + kLaunch);
  expect_uniform(particles,
                 {[](V at, V) { return (std::pow(at.y + 1, 3) - 1) / 26; },
                  [](V at, V) { return (at.x * at.x + at.z * at.z) / std::pow(at.y + 1, 2); },
                  [](V at, V) { return turns(at); }});
  expect_launch(particles, [](V at) { return at + V(0, 1, 0); });
  expect_uniform(scatter("<InitCone angle='0' radius='1'/>"),
                 {[](V at, V) { return at.y; }, [](V at, V) { return at.x * at.x + at.z * at.z; }});
}

TEST(Shapes, ALineLaunchesAtRightAngles) {
  const auto particles = scatter("<InitLine from='1 5 0' to='1 -3 0'/>" + kLaunch);
  expect_uniform(particles, {[](V at, V) { return (at.y + 3) / 8; },
                             [](V, V heading) { return turns(heading); }});
  EXPECT_TRUE(std::ranges::all_of(
      particles, [](const Particle& p) { return std::abs(p.velocity[1]) < 1e-6; }));
}

TEST(Shapes, AMeshIsUniformByArea) {
  // A 4 × 1 strip facing +Z, cut into a quad and triangles of very different sizes.
  const TempFolder folder;
  folder.write("strip.obj",
               "v 0 0 0\nv 0.1 0 0\nv 0.1 1 0\nv 0 1 0\nv 4 0 0\nv 4 1 0\nv 1 1 0\n"
               "f 1 2 3 4\nf 2 7 3\nf 1 2 5\nf 2 5 7\nf 5 6 7\n");
  const std::string xml = emitter(
      "<Burst count='40000'/><InitMesh mesh='strip.obj' scale='2' center='0 0 1'/>" + kLaunch);
  const auto particles =
      Playback(bytecode(xml, {}, folder.path / "effect.xml")).start().particles();
  expect_uniform(particles, {[](V at, V) { return at.x / 8; }, [](V at, V) { return at.y / 2; }});
  expect_launch(particles, [](V at) { return V(0, 0, at.z); });
}

TEST(Shapes, ASpreadOf180FillsTheSphereAroundAnyDirection) {
  for (const char* direction : {"0 -1 0", "1 2 -3"}) {
    expect_uniform(scatter(fmt::format("<InitVelocity direction='{}' spread='180'/>", direction)),
                   {[](V, V heading) { return heading.y / 2 + 0.5; },
                    [](V, V heading) { return turns(heading); }});
  }
}

TEST(Shapes, AZUpFileLooksLikeItsYUpTwin) {
  const auto moving = [](const char* ops, const char* settings) {
    Playback playback(emitter(ops, "", settings));
    playback.instance_velocity = {1, 2, 3};
    return playback.run(0.5).particles();
  };
  const auto y_up = moving(R"(<Spawn rate="99"/><InitDisc center="1 2 3"/><InitOBB size="1 2 3"/>
      <InitVelocity speed="2" inherit="1"/><ForceField force="0 -9 1"/><Vortex magnitude="3"/>)",
                           "");
  const auto z_up = moving(R"(<Spawn rate="99"/><InitDisc center="1 -3 2"/><InitOBB size="1 3 2"/>
      <InitVelocity speed="2" inherit="1"/><ForceField force="0 -1 -9"/><Vortex magnitude="3"/>)",
                           "up='z'");
  ASSERT_EQ(y_up.size(), 49U);
  ASSERT_EQ(z_up.size(), 49U);
  for (std::size_t i = 0; i < y_up.size(); ++i)
    EXPECT_WITHIN(position(z_up[i]), position(y_up[i]), 1e-5);
}

TEST(RandomDraws, AreUniformAndIndependentOfEachOtherAndOfTheNextParticle) {
  const auto particles = scatter(
      R"xml(<InitOBB center="0.5"/><InitVelocity velocity="0 .. 1"/><InitSize size="0.5 ± 0.5"/>
      <InitColor color="vec4(rand(0, 1), rand(0, 1), rand(), 0 .. 1)"/>)xml");
  std::vector<Samples> draws = {measure(particles, [](const Particle& p) { return p.size; })};
  for (std::size_t i = 0; i < 4; ++i)
    draws.push_back(measure(particles, [=](const Particle& p) { return p.color[i]; }));
  for (std::size_t i = 0; i < 3; ++i) {
    draws.push_back(measure(particles, [=](const Particle& p) { return p.position[i]; }));
    draws.push_back(measure(particles, [=](const Particle& p) { return p.velocity[i]; }));
  }
  draws.push_back(draws[0]);
  std::rotate(draws.back().begin(), draws.back().begin() + 1, draws.back().end());
  expect_uniform_and_independent(draws);
}

TEST(RandomDraws, DifferBetweenSeedsInstancesEmittersAndSteps) {
  const std::string body =
      "<Burst count='20000'/><Set name='size' value='randStep(0, 1)'/><InitColor color='0 .. 1'/>";
  const std::string xml =
      fmt::format("<Effect><Emitter>{0}</Emitter><Emitter>{0}</Emitter></Effect>", body);
  const auto red = [](const Particle& p) { return p.color[0]; };
  const auto size = [](const Particle& p) { return p.size; };
  Playback first(xml);
  first.run(0.1);
  Playback second_instance(xml);
  second_instance.world.kill(second_instance.instance);
  second_instance.world.play(second_instance.effect);
  expect_uniform_and_independent(
      {measure(first.particles(0), red), measure(first.particles(1), red),
       measure(Playback(xml, {.seed = 1}).start().particles(), red),
       measure(Playback(xml, {.seed = 1ULL << 32}).start().particles(), red),
       measure(second_instance.start().particles(), red), measure(first.particles(), size),
       measure(first.run(1.0 / 60).particles(), size)});
}

TEST(RandomDraws, TwoHexColoursShareOneAndALetSharesItsOwn) {
  for (const Particle& p :
       scatter(R"(<Let name="r" value="0 .. 1"/><InitColor color="#000f .. #ff00"/>
                                      <InitSize size="r"/><Set name="position.x" value="2 * r"/>)")) {
    ASSERT_EQ(p.color[0], p.color[1]);
    ASSERT_NEAR(p.color[3], 1 - p.color[0], 1e-6);
    ASSERT_EQ(p.position[0], 2 * p.size);
  }
}

}  // namespace
}  // namespace mote::test::shapes_tests
