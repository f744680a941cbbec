// The vertices and indices of ribbons, trails and beams.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/drawn.hpp"

namespace mote::test::strips_tests {
namespace {

using glm::dvec3;

const std::string kInARow = "<Init name='position.x' value='id / 100'/>";

TEST(Ribbon, RunsThroughEveryPageInOrderOfBirthWithTwoVerticesAtEachJoint) {
  const Drawn drawn(burst(3000, kInARow + "<Ribbon width='2' blend='additive'/>"));
  EXPECT_EQ(drawn.frame().report().vertex_bytes, 2 * sizeof(StripVertex) * 3000);
  EXPECT_EQ(drawn.frame().report().index_bytes, 24U * 2999);
  const std::vector<Strip> strips = drawn.strips();
  ASSERT_EQ(strips.size(), 1U);
  ASSERT_EQ(strips[0].size(), 3000U);
  for (int i = 0; i < 3000; ++i) {
    ASSERT_LT(distance(strips[0][i].center, {i / 100.0, 0, 0}), 1e-5);
    ASSERT_EQ(strips[0][i].across, dvec3(0, 2, 0));
  }
}

TEST(Ribbon, NeverLinksTwoInstancesThoughTheyShareADrawCall) {
  for (const std::string blend : {"alpha", "additive"}) {
    Playback playback(burst(5, kInARow + "<Ribbon blend='" + blend + "'/>"));
    for (const double y : {1, 2}) playback.world.play(playback.effect, {.position = {0, y, 0}});
    const Drawn drawn(playback.start().world);
    EXPECT_EQ(drawn.frame().report().blocks, 1U);
    ASSERT_EQ(drawn.strips().size(), 3U);
    for (const Strip& strip : drawn.strips()) {
      EXPECT_EQ(strip.size(), 5U);
      for (const Joint& joint : strip) EXPECT_NEAR(joint.center.y, strip[0].center.y, 1e-6);
    }
  }
}

TEST(Ribbon, BreaksBetweenStrandsAndALonePointDrawsNothing) {
  const std::vector<Strip> strips =
      Drawn(burst(9, kInARow + "<Ribbon strand='floor(id / 4)'/>")).strips();
  ASSERT_EQ(strips.size(), 2U);
  EXPECT_EQ(strips[0].size(), 4U);
  EXPECT_EQ(strips[1].size(), 4U);
  EXPECT_EQ(Drawn(burst(1, "<Ribbon/>")).frame().first(), nullptr);
}

TEST(Strips, StayFiniteAndKeepTheirWidthAtZeroLengthAndEndOn) {
  const std::vector<std::string> cases = {
      "<Ribbon/>",
      "<Init name='position.z' value='-id'/><Ribbon/>",
      "<Init name='position.x' value='mod(id, 2)'/><Ribbon/>",  // it doubles back
      "<Trail taper='0' head='flat'/>",
      "<InitVelocity velocity='0 0 -3'/><Trail taper='0' head='flat'/>",
      "<Init name='position.z' value='-id'/><Ribbon smooth='3'/>",
      "<Init name='position.y' value='id'/><Ribbon normal='0 1 0'/>",
      "<Trail taper='0' head='flat' smooth='2' normal='0 0 1'/>",
      "<Beam to='0' segments='4' sheets='5' jitter='0.5'/>",
      "<Beam to='0 0 -9' segments='4' sheets='5'/>"};
  for (const std::string& ops : cases) {
    for (const Camera& camera :
         {flat_view(), Camera::look_at({0, 0, 5}, {}, {}), Camera::look_at({}, {0, 0, -1}, {})}) {
      SCOPED_TRACE(ops);
      Playback playback(burst(4, "<InitSize size='2'/>" + ops));
      const std::vector<Strip> strips = Drawn(playback.run(1).world, camera).strips();
      EXPECT_FALSE(strips.empty());
      for (const Strip& strip : strips) {
        for (const Joint& joint : strip) {
          EXPECT_LT(glm::length(joint.center), 15);
          EXPECT_NEAR(glm::length(joint.across), 2, 1e-5);
        }
      }
    }
  }
}

TEST(Strips, OfAMirroredInstanceAreMirrorImages) {
  const std::string flying =
      "<InitVelocity velocity='vec3(2, id, 0)'/><InitRotation rotation='20'/>";
  for (const std::string op :
       {"<Ribbon/>", "<Ribbon normal='1 0 2' smooth='2'/>", "<Ribbon from='1 0 0' to='1 2 3'/>",
        "<Trail/>", "<Trail normal='0 0 1'/>", "<Ring normal='1 0 2' arc='100' repeat='1'/>"}) {
    SCOPED_TRACE(op);
    const auto vertices = [&](bool mirrored) {
      Playback playback(burst(3, flying + op), kWholeSteps, {.mirrored = mirrored});
      std::vector<std::pair<dvec3, std::array<float, 2>>> all;
      for (const Strip& strip : Drawn(playback.run(1).world).strips()) {
        for (const Joint& joint : strip)
          all.emplace_back(point(joint.top.position) * dvec3(mirrored ? -1 : 1, 1, 1),
                           joint.top.uv);
      }
      return all;
    };
    const auto mirrored = vertices(true);
    ASSERT_FALSE(mirrored.empty());
    for (const auto& plain : vertices(false)) {
      EXPECT_TRUE(std::ranges::any_of(mirrored, [&](const auto& each) {
        return distance(each.first, plain.first) < 1e-4 &&
               std::abs(each.second[0] - plain.second[0]) < 1e-4;
      }));
    }
  }
}

TEST(Strips, FullIndexMemoryLeavesOutWholeStripsAndIsNotOverrun) {
  Playback playback(burst(10, "<Beam to='9 0 0' segments='4'/>"));
  std::vector<std::byte> vertices(1 << 16);
  std::vector<std::byte> indices(1 << 16, std::byte{0xAB});
  Frame frame;
  const FrameReport& report = playback.start().world.build(
      flat_view(), {vertices, std::span(indices).first(14 * sizeof(StripRecord))}, frame);
  EXPECT_EQ(report.drawn, 12U);
  EXPECT_EQ(report.skipped, 28U);
  EXPECT_EQ(report.index_bytes_needed, 40 * sizeof(StripRecord));
  EXPECT_TRUE(std::ranges::all_of(std::span(indices).subspan(12 * sizeof(StripRecord)),
                                  [](std::byte each) { return each == std::byte{0xAB}; }));
}

// The particle's x is its age, so each joint says when the particle was there.
TEST(Trail, FollowsThePathForItsDurationAtAnyFrameRate) {
  for (const double fps : {20, 60, 240}) {
    Playback playback(burst(1,
                            "<InitVelocity velocity='1 10 0'/><ForceField force='0 -10 0'/><Trail "
                            "duration='0.8' segments='8' head='flat'/>"));
    for (int step = 1; step <= 12; ++step) {
      const double age = 0.15 * step;
      const std::vector<Strip> strips = Drawn(playback.run(0.15, fps).world).strips();
      ASSERT_EQ(strips.size(), 1U);
      EXPECT_NEAR(strips[0].front().center.x, age, 1e-4);
      EXPECT_NEAR(strips[0].back().center.x, std::max(age - 0.8, 0.0), 1e-4);
      double later = age;
      for (const Joint& joint : strips[0]) {
        const double then = joint.center.x;
        EXPECT_NEAR(later - then, 0.05, 0.0501) << "joints go back by at most one interval";
        EXPECT_NEAR(joint.center.y, 10 * then - 5 * then * then, 0.0126);  // a chord's g × 0.1² / 8
        later = then;
      }
    }
  }
}

TEST(Trail, TapersAndFadesToItsTail) {
  Playback playback(
      burst(1,
            "<InitVelocity velocity='4 0 0'/><InitColor color='1 0.5 1'/><Trail "
            "duration='1' width='2' taper='0.5' tailColor='0 1 1 0.5' head='flat'/>"));
  const Strip strip = Drawn(playback.run(2).world).strips().at(0);
  for (const Joint& joint : strip) {
    const double share = (8 - joint.center.x) / 4;
    EXPECT_NEAR(glm::length(joint.across), 2 - share, 1e-4);
    EXPECT_LT(glm::length(color_of(joint.top.paint) - glm::dvec4(1 - share, 0.5, 1, 1 - share / 2)),
              1e-3);
  }
}

TEST(Trail, StartsAtEachParticlesOwnBirthplaceUnderAMovingInstance) {
  Playback playback(
      emitter("<Spawn rate='7'/><InitVelocity velocity='0 0 3'/><KillAge age='0.9'/><Trail "
              "duration='1' head='flat' lingers='false'/>",
              "", "up='z'"));
  playback.instance_velocity = {10, 0, 0};
  const std::vector<Particle> particles = playback.run(2.1).particles();
  const std::vector<Strip> strips = Drawn(playback.world).strips();
  ASSERT_EQ(strips.size(), 6U);
  for (std::size_t i = 0; i < strips.size(); ++i) {
    EXPECT_WITHIN(strips[i].front().center, position(particles.at(i)), 1e-4);
    EXPECT_WITHIN(strips[i].back().center, dvec3(10 * (9.0 + static_cast<double>(i)) / 7, 0, 0),
                  1e-4);
  }
}

TEST(Trail, FollowsTheInstanceInALocalEmitter) {
  Playback playback(
      "<Effect><Emitter space='local'><Burst count='1'/><InitVelocity velocity='0 4 0'/><Trail "
      "duration='0.25' head='flat'/></Emitter></Effect>");
  playback.instance_velocity = {10, 0, 0};
  const Strip strip = Drawn(playback.run(0.5).world).strips().at(0);
  EXPECT_WITHIN(strip.front().center, dvec3(5, 2, 0), 1e-4);
  EXPECT_WITHIN(strip.back().center, dvec3(5, 1, 0), 1e-4);
}

TEST(Beam, ItsJointsStayWithinItsJitterAndStrayAnewAtItsRate) {
  Playback playback(
      burst(1, "<Beam to='27 0 0' width='0.2' segments='27' jitter='0.5' jitterRate='4'/>"));
  const auto joints = [&] { return Drawn(playback.run(0.1).world).strips().at(0); };
  const Strip early = joints();
  ASSERT_EQ(early.size(), 28U);
  double furthest = 0;
  for (int i = 0; i <= 27; ++i) {
    EXPECT_WITHIN(early[i].center, dvec3(i, 0, 0), i % 27 == 0 ? 1e-6 : 0.5);
    furthest = std::max(furthest, distance(early[i].center, dvec3(i, 0, 0)));
  }
  EXPECT_GT(furthest, 0.15);
  EXPECT_EQ(joints()[13].center, early[13].center);
  EXPECT_NE(joints()[13].center, early[13].center);
}

TEST(Beam, TapersTowardsItsEnd) {
  const Strip strip =
      Drawn(burst(1, "<Beam to='8 0 0' width='2' segments='4' taper='0.75'/>")).strips().at(0);
  for (int i = 0; i <= 4; ++i)
    EXPECT_WITHIN(strip.at(i).across, dvec3(0, 2 - 1.5 * i / 4, 0), 1e-6);
}

TEST(Beam, ItsEndsFollowParamsAndTheInstance) {
  Playback playback(burst(1, "<Beam from='start' to='end' segments='6' jitter='1'/>",
                          "<Param name='start' value='0 0 0'/><Param name='end' value='1 0 0'/>"));
  playback.run(0.1);
  playback.world.set(playback.instance, "start", dvec3(0, 2, 0));
  playback.world.set(playback.instance, "end", dvec3(-7, 3, 4));
  playback.instance_velocity = {10, 0, 0};
  const Strip strip = Drawn(playback.run(0.1, 10).world).strips().at(0);
  EXPECT_WITHIN(strip.front().center, dvec3(1, 2, 0), 1e-5);
  EXPECT_WITHIN(strip.back().center, dvec3(-6, 3, 4), 1e-5);
}

double distance_to(const Strip& line, const dvec3& place) {
  double least = HUGE_VAL;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const dvec3 along = line[i].center - line[i - 1].center;
    const double share =
        std::clamp(glm::dot(place - line[i - 1].center, along) / glm::dot(along, along), 0.0, 1.0);
    least = std::min(least, distance(place, line[i - 1].center + along * share));
  }
  return least;
}

TEST(Beam, ForksStayOnTheTrunkAsItMovesAndStrays) {
  for (const int segments : {1, 2, 5, 40}) {
    Playback playback(
        burst(1,
              fmt::format("<Beam to='end' segments='{}' forks='6' jitter='1' jitterRate='20'/>",
                          segments),
              "<Param name='end' value='1 0 0'/>"));
    for (int step = 0; step < 10; ++step) {
      playback.world.set(playback.instance, "end", dvec3(20 - 3 * step, 2 * step, 5));
      const std::vector<Strip> strips = Drawn(playback.run(0.05).world).strips();
      ASSERT_EQ(strips.size(), 7U);
      for (const Strip& fork : std::span(strips).subspan(1)) {
        EXPECT_LT(distance_to(strips[0], fork.front().center), 1e-5);
        EXPECT_GT(distance(fork.front().center, fork.back().center), 1);
        EXPECT_LT(fork[0].top.weight, 0.001) << "it fades in";
        EXPECT_EQ(fork[1].top.weight, 1);
        EXPECT_LT(distance(fork[0].center, fork[1].center), 0.1001) << "the trunk's width";
        EXPECT_EQ(fork.back().across, dvec3(0));
      }
    }
  }
}

TEST(Beam, AnEmittersBeamsShareAPathAndItsBoltsDoNot) {
  const std::string beam = "<Beam to='9 0 0' segments='9' jitter='1' blend='additive' ";
  const std::vector<Strip> strips =
      Drawn(burst(2, beam + "width='1'/>" + beam + "width='0.1'/>")).strips();
  ASSERT_EQ(strips.size(), 4U);
  EXPECT_WITHIN(strips[0][4].center, strips[2][4].center, 1e-6);
  EXPECT_GT(distance(strips[0][4].center, strips[1][4].center), 1e-3);
}

TEST(Beam, SheetsAreTurnedEvenlyAndWeightedByHowTheyFaceTheViewer) {
  const std::vector<Strip> sheets =
      Drawn(burst(1, "<Beam to='8 0 0' width='2' sheets='3'/>")).strips();
  ASSERT_EQ(sheets.size(), 3U);
  EXPECT_WITHIN(sheets[0][0].across, dvec3(0, 2, 0), 1e-6);
  EXPECT_WITHIN(glm::abs(sheets[1][0].across), dvec3(0, 1, std::sqrt(3)), 1e-6);
  EXPECT_NEAR(glm::dot(sheets[1][0].across, sheets[2][0].across), 2, 1e-5);
  EXPECT_NEAR(sheets[0][0].top.weight, 2.0 / 3, 1e-6);
  EXPECT_NEAR(sheets[1][0].top.weight, 1.0 / 6, 1e-6);
  EXPECT_NEAR(sheets[2][0].top.weight, 1.0 / 6, 1e-6);
}

}  // namespace
}  // namespace mote::test::strips_tests
