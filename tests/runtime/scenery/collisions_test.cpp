// Bounces, friction, rest and leaks, against each way of giving a surface.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/drawn.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::collisions_tests {
namespace {

constexpr double kG = 9.8;
const std::string kGravity = "<ForceField force='0 -9.8 0'/>";

enum class Way : std::uint8_t { Ops, Planes, Boxes, Mesh, FineMesh, Callback };

struct Plane {
  glm::dvec3 normal;
  glm::dvec3 point{0};

  [[nodiscard]] double height(const glm::dvec3& at) const {
    return glm::dot(at - point, glm::normalize(normal));
  }
};
using Planes = std::vector<Plane>;

// As a physics engine would answer.
void sweep_planes(void* planes, std::span<const Sweep> sweeps, std::span<SweepHit> hits) {
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    for (const Plane& plane : *static_cast<const Planes*>(planes)) {
      const double start = plane.height(sweeps[i].from) - sweeps[i].radius;
      const double end = plane.height(sweeps[i].to) - sweeps[i].radius;
      if (end >= 0) continue;
      const auto fraction = static_cast<float>(start > 0 ? start / (start - end) : 0);
      if (fraction < hits[i].fraction)
        hits[i] = {.fraction = fraction,
                   .normal = glm::normalize(plane.normal),
                   .depth = static_cast<float>(-start)};
    }
  }
}

class Collisions : public testing::TestWithParam<Way> {
 protected:
  Playback play(const Planes& planes, const std::string& material, int count,
                const std::string& ops) {
    planes_ = planes;
    std::string surfaces =
        GetParam() == Way::Ops ? "" : fmt::format("<CollideWorld {}/>", material);
    for (const auto& [n, p] : GetParam() == Way::Ops ? planes : Planes()) {
      surfaces += fmt::format("<CollidePlane normal='{} {} {}' point='{} {} {}' {}/>", n.x, n.y,
                              n.z, p.x, p.y, p.z, material);
    }
    Playback playback(burst(count, ops + surfaces), {}, {.report_hits = true});
    World& world = playback.world;
    Triangles mesh;
    for (const auto& [normal, point] : planes) {
      if (GetParam() == Way::Planes) {
        EXPECT_TRUE(world.add_collider({ColliderShape::Plane, {point, tilt_to(normal)}}));
      }
      if (GetParam() == Way::Boxes) {
        EXPECT_TRUE(world.add_collider(
            {.shape = ColliderShape::Box,
             .transform = {point - glm::normalize(normal) * 0.5, tilt_to(normal)},
             .size = {200, 1, 200}}));
      }
      if (GetParam() == Way::Mesh) add_square(mesh, point, normal, 100);
      if (GetParam() == Way::FineMesh) add_square(mesh, point, normal, 40, 71);
    }
    if (!mesh.empty()) {
      EXPECT_TRUE(world.add_mesh({mesh}));
    }
    if (GetParam() == Way::Callback) world.set_sweep_callback({sweep_planes, &planes_});
    return playback;
  }

  const Planes floor_ = {{{0, 1, 0}}};

 private:
  Planes planes_;
};

TEST_P(Collisions, ADropOfTwoMetersWithHalfBounceRisesHalfAMeter) {
  for (const double fps : {30, 240}) {
    Playback drop = play(floor_, "radius='0.1' bounce='0.5'", 1,
                         "<Init name='position' value='0 2.1 0'/>" + kGravity);
    while (drop.world.hits().empty()) drop.run(1 / fps, fps);
    EXPECT_NEAR(drop.world.hits()[0].speed, std::sqrt(2 * kG * 2), 0.01);
    double highest = 0;
    for (int step = 0; step < 0.6 * fps; ++step)
      highest = std::max(highest, drop.run(1 / fps, fps).only().position[1] - 0.1);
    EXPECT_NEAR(highest, 0.5, 0.5 * 0.005) << fps;
  }
}

TEST_P(Collisions, NoneLeaksThroughAFloorSlopeCreaseOrCornerInAMinute) {
  const std::vector<Planes> shapes = {
      floor_,
      {{{0.15, 1, 0}}},
      {{{1, 0.3, 0}}, {{-1, 0.2, 0}}},
      {{{1, 3, 0}}, {{-1, 5, 0}}},
      {{{1, 0.4, 0}}, {{-0.5, 0.4, 0.87}}, {{-0.5, 0.4, -0.87}}},
      {{{0, 1, 0}}, {{1, 0, 0}, {-0.6, 0, 0}}, {{0, 0, 1}, {0, 0, -0.6}}}};
  for (const Planes& planes : shapes) {
    for (const double radius : {0.0, 0.05}) {
      Playback heap = play(
          planes, fmt::format("radius='{}' bounce='0 .. 0.8' friction='0.3 .. 0.6'", radius), 200,
          "<InitSphere center='0 3 0' radius='0.3'/><InitVelocity speed='0 .. 4'/>" + kGravity);
      double least = 1;
      for (int look = 0; look < 70; ++look) {
        for (const Particle& particle : heap.run(look < 60 ? 1.0 / 15 : 5.6, 30).particles()) {
          for (const Plane& plane : planes)
            least = std::min(least, plane.height(position(particle)) - radius);
        }
      }
      EXPECT_EQ(heap.counts().live, 200);
      EXPECT_GT(least, 0) << "shape " << &planes - shapes.data() << ", radius " << radius;
      EXPECT_LT(least, 1e-3);
      for (const Particle& particle : heap.particles())
        ASSERT_EQ(velocity(particle), glm::dvec3(0))
            << "shape " << &planes - shapes.data() << show(position(particle));
    }
  }
}

TEST_P(Collisions, WithoutFrictionNoneLeaksFromACorner) {
  const Planes corner = {{{1, 0.4, 0}}, {{-0.5, 0.4, 0.87}}, {{-0.5, 0.4, -0.87}}};
  Playback heap =
      play(corner, "bounce='0 .. 1' friction='0'", 100,
           "<InitSphere center='0 3 0' radius='0.3'/><InitVelocity speed='0 .. 4'/>" + kGravity);
  for (const Particle& particle : heap.run(60, 30).particles()) {
    for (const Plane& plane : corner) ASSERT_GT(plane.height(position(particle)), 0);
    ASSERT_LT(kG * particle.position[1] + glm::dot(velocity(particle), velocity(particle)) / 2,
              1.02 * (kG * 3.3 + 8));
  }
  EXPECT_EQ(heap.counts().live, 100U);
}

TEST_P(Collisions, ASettledParticleStaysAndRaisesNoHits) {
  for (const double fps : {30, 240, 1000}) {
    Playback drop = play({{{0.2, 1, 0}}}, "radius='0.02' friction='0.5'", 1,
                         "<Init name='position' value='0 1 0'/>" + kGravity);
    const glm::dvec3 settled = position(drop.run(5, fps).only());
    for (int step = 0; step < 10 * fps; ++step)
      ASSERT_TRUE(drop.run(1 / fps, fps).world.hits().empty());
    EXPECT_WITHIN(position(drop.only()), settled, 1e-5) << fps;
  }
}

TEST_P(Collisions, WithoutFrictionItKeepsSliding) {
  Playback puck =
      play(floor_, "radius='0.05' friction='0'", 1,
           "<Init name='position' value='0 0.3 0'/><InitVelocity velocity='2 0 1'/>" + kGravity);
  puck.run(3);
  for (int step = 0; step < 420; ++step) ASSERT_TRUE(puck.run(1.0 / 60).world.hits().empty());
  EXPECT_WITHIN(velocity(puck.only()), glm::dvec3(2, 0, 1), 1e-3);
  EXPECT_WITHIN(position(puck.only()), glm::dvec3(20, 0.05, 10), 5e-3);
}

TEST_P(Collisions, FrictionIsCoulombs) {
  for (const double fps : {30, 240}) {
    Playback puck = play(
        floor_, "friction='0.4'", 1,
        "<Init name='position' value='0 0.0001 0'/><InitVelocity velocity='3 0 0'/>" + kGravity);
    EXPECT_NEAR(puck.run(2, fps).only().position[0], 3 * 3 / (2 * 0.4 * kG), 0.005) << fps;

    // Down a slope of 3 in 4.
    Playback sled = play({{{3, 4, 0}}}, "friction='0.5'", 1,
                         "<Init name='position' value='0 0.0002 0'/>" + kGravity);
    EXPECT_NEAR(glm::length(velocity(sled.run(2, fps).only())), 2 * kG * (0.6 - 0.5 * 0.8), 0.01)
        << fps;
  }
}

TEST_P(Collisions, ItSlidesAlongACrease) {
  Playback bead =
      play({{{1, 1, 0}}, {{-1, 1, 0}}}, "radius='0.1' bounce='0' friction='0'", 1,
           "<Init name='position' value='0 0.5 0'/><InitVelocity velocity='0 0 2'/>" + kGravity);
  EXPECT_WITHIN(position(bead.run(5).only()), glm::dvec3(0, 0.1 * std::sqrt(2), 10), 0.02);
}

TEST_P(Collisions, ThoseBornOnTheFloorEndAboveIt) {
  Playback blast = play(floor_, "radius='0.05'", 300,
                        "<InitSphere radius='0'/><InitVelocity speed='2'/>" + kGravity);
  for (const Particle& particle : blast.run(3).particles())
    ASSERT_NEAR(particle.position[1], 0.05, 1e-3);
  EXPECT_EQ(blast.counts().live, 300U);
}

TEST_P(Collisions, TheRestingWakeWhenTheForcesChange) {
  Playback dust = play(floor_, "friction='0.5'", 1,
                       "<Init name='position' value='0 0.1 0'/><ForceField force='vec3(time > 2 ? "
                       "9.8 : 0, -9.8, 0)'/>");
  EXPECT_EQ(dust.run(2).only().position[0], 0);
  EXPECT_NEAR(dust.run(1).only().velocity[0], kG * 0.5, 0.01);
}

constexpr std::array kWayNames = {"Ops", "Planes", "Boxes", "Mesh", "FineMesh", "Callback"};
INSTANTIATE_TEST_SUITE_P(, Collisions,
                         testing::Values(Way::Ops, Way::Planes, Way::Boxes, Way::Mesh,
                                         Way::FineMesh, Way::Callback),
                         [](const auto& each) { return kWayNames[each.index]; });

TEST(Slab, NoneOfAHundredThousandAtAHundredMetersASecondPassesACentimeter) {
  const std::string shots =
      "<InitOBB center='0 5 0' size='2 6 2'/><InitVelocity speed='100' direction='0 -1 0' "
      "spread='40'/>";
  const auto count_below = [](Playback& playback) {
    const std::vector<Particle> all = playback.run(0.5, 30).particles();
    EXPECT_EQ(all.size(), 100'000);
    return std::ranges::count_if(
        all, [](const Particle& each) { return each.position[1] < 0.005 || each.velocity[1] < 0; });
  };
  Playback op(burst(100'000, shots + "<CollideBox size='100 0.01 100'/>"));
  EXPECT_EQ(count_below(op), 0);

  Playback box(burst(100'000, shots + "<CollideWorld/>"));
  ASSERT_TRUE(box.world.add_collider({.shape = ColliderShape::Box, .size = {100, 0.01, 100}}));
  EXPECT_EQ(count_below(box), 0);

  Playback mesh(burst(100'000, shots + "<CollideWorld/>"));
  Triangles faces;
  add_square(faces, {0, 0.005, 0}, {0, 1, 0}, 50, 40);
  add_square(faces, {0, -0.005, 0}, {0, -1, 0}, 50, 40);
  ASSERT_TRUE(mesh.world.add_mesh({faces}));
  EXPECT_EQ(count_below(mesh), 0);
}

}  // namespace
}  // namespace mote::test::collisions_tests
