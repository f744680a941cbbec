// A ribbon's strands, its image, and the ways in which it can lie.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <set>

#include "tests/support/heap.hpp"
#include "tests/support/strips.hpp"

namespace mote::test::ribbons_tests {
namespace {

using glm::dvec3;

// Strand s runs along y = s / 1024, with a joint every 1/1024 m.
std::string interleaved(int strands, int each, const std::string& more = "") {
  return burst(strands * each,
               fmt::format("<Attribute name='own' value='mod(id, {0})'/><Init name='position' "
                           "value='vec3(round((id - own) / {0}), own, 0) / 1024'/><Ribbon "
                           "strand='own' repeat='1' blend='additive' {1}/>",
                           strands, more));
}

void expect_strands(const std::vector<Strip>& strips, std::size_t count, std::size_t joints,
                    double spacing = 1.0 / 1024) {
  ASSERT_EQ(strips.size(), count);
  std::set<long> rows;
  for (const Strip& strip : strips) {
    ASSERT_EQ(strip.size(), joints);
    const long row = std::lround(1024 * strip[0].center.y);
    rows.insert(row);
    for (std::size_t i = 0; i < joints; ++i) {
      const auto along = static_cast<double>(i);
      ASSERT_LT(distance(strip[i].center, {along * spacing, static_cast<double>(row) / 1024, 0}),
                1e-5);
      ASSERT_NEAR(strip[i].top.uv[0], 1 - along / static_cast<double>(joints - 1), 1e-5);
    }
  }
  EXPECT_EQ(rows.size(), count);
}

// In one page, in several, in several batches, each too long for one, and too many for one survey.
TEST(RibbonStrands, AreWholeWhenTheirBirthsInterleave) {
  for (const auto& [strands, each] : {std::pair(3, 5), {7, 400}, {40, 300}, {2, 5000}, {5000, 3}}) {
    SCOPED_TRACE(strands);
    for (const Isa isa : available_isas()) {
      Playback playback(interleaved(strands, each), {.isa = isa});
      expect_strands(Drawn(playback.start().world).strips(), strands, each);
    }
  }
}

TEST(RibbonStrands, AreSmoothAcrossPagesAndBatches) {
  for (const auto& [strands, each] : {std::pair(1, 3000), {3, 2000}}) {
    expect_strands(Drawn(interleaved(strands, each, "smooth='2'")).strips(), strands, 2 * each - 1,
                   0.5 / 1024);
  }
}

TEST(RibbonStrands, OfACrowdStayWithTheirInstances) {
  Playback playback(interleaved(3, 6));
  for (int i = 1; i < 200; ++i)
    playback.world.play(playback.effect, {.position = {0, 3.0 * i / 1024, 0}});
  expect_strands(Drawn(playback.start().world).strips(), 600, 6);
}

TEST(RibbonStrands, FollowEachParent) {
  Playback playback(
      R"(<Effect><Emitter visible='false'><Burst count='3'/><Init name='position.y' value='id'/><InitVelocity velocity='2 0 0'/>
    <KillAge age='2'/><Emit on='alive' emitter='b' rate='30'/></Emitter>
    <Emitter name='b'><Attribute name='who' value='parent.id'/><KillAge age='2'/><Ribbon strand='who'/></Emitter></Effect>)");
  const std::vector<Strip> strips = Drawn(playback.run(1.01, 100).world).strips();
  ASSERT_EQ(strips.size(), 3U);
  for (int parent = 0; parent < 3; ++parent) {
    ASSERT_EQ(strips[parent].size(), 30U);
    for (int i = 0; i < 30; ++i)
      EXPECT_WITHIN(strips[parent][i].center, dvec3((i + 1) / 15.0, parent, 0), 1e-5);
  }
}

TEST(RibbonStrands, EachBreakAtATeleport) {
  Playback playback(
      emitter("<Spawn rate='60'/><InitVelocity velocity='0 1 0'/><KillAge age='9'/><Ribbon "
              "strand='mod(id, 2)'/>"));
  playback.wait(0.5).world.teleport(playback.instance, {.position = {9, 0, 0}});
  const std::vector<Strip> strips = Drawn(playback.wait(0.5).world).strips();
  ASSERT_EQ(strips.size(), 4U);
  for (const Strip& strip : strips)
    EXPECT_NEAR(strip.front().center.x, strip.back().center.x, 1e-5);
}

TEST(RibbonStrands, AreSortedWithoutAllocating) {
  Ledger ledger;
  Playback playback(interleaved(3000, 3), {.allocator = ledger.allocator()});
  Drawn drawn(playback.start().world);
  const std::size_t before = heap_allocations();
  ledger.grants_left = 0;
  drawn.memory.build(playback.world, flat_view(), {});
  EXPECT_EQ(heap_allocations(), before);
  EXPECT_EQ(drawn.frame().report().drawn, 6000U);
}

const std::string kUneven = "<Init name='position.x' value='id * id / 10'/>";

TEST(RibbonImage, FollowsItsLengthFromTheNewest) {
  const Strip strip =
      Drawn(burst(11, kUneven + "<Ribbon repeat='4' scroll='0.25'/>")).strips().at(0);
  for (const Joint& joint : strip)
    EXPECT_NEAR(joint.top.uv[0], 0.25 + 4 * (10 - joint.center.x) / 10, 1e-5);
}

TEST(RibbonImage, RepeatsEverySoManyOfTheInstancesMetres) {
  Playback playback(burst(11, kUneven + "<Ribbon repeatEvery='0.5'/>"), kWholeSteps, {.scale = 3});
  const Strip strip = Drawn(playback.start().world).strips().at(0);
  for (const Joint& joint : strip) EXPECT_NEAR(joint.top.uv[0], (30 - joint.center.x) / 1.5, 1e-4);
}

// Half way along the diagonal from (0, 2) to (1, −0.5) is 0.75 up, where the edge is 1.25 up.
TEST(RibbonImage, IsStraightWhereItTapers) {
  const Strip strip =
      Drawn(burst(2, "<Init name='position.x' value='id'/><Ribbon width='4 - 3 * id' repeat='1'/>"))
          .strips()
          .at(0);
  const glm::dvec2 uv = uv_between(strip[0].top, strip[1].bottom);
  EXPECT_NEAR(uv.x, 0.5, 1e-3);
  EXPECT_NEAR(uv.y, (1.25 - 0.75) / 2.5, 1e-3);
}

TEST(RibbonNormal, LaysItInAPlaneOfTheInstanceWhateverTheView) {
  Playback playback(
      burst(11, kUneven + "<Ribbon width='2' normal='0 3 0'/>"), kWholeSteps,
      {.rotation = glm::angleAxis(std::numbers::pi_v<float> / 2, glm::vec3(1, 0, 0))});
  const Strip strip =
      Drawn(playback.start().world, Camera::look_at({3, 9, 9}, {}, {})).strips().at(0);
  for (const Joint& joint : strip) {
    EXPECT_WITHIN(joint.across, dvec3(0, 2, 0), 1e-5);
    EXPECT_EQ(normal_of(joint.top), dvec3(0, 0, 1));
  }
  EXPECT_EQ(normal_of(Drawn(burst(2, kUneven + "<Ribbon/>")).strips().at(0)[0].top), dvec3(0));
}

TEST(RibbonSheet, KeepsTheAttachPointsOfEachBirth) {
  for (const double fps : {10, 60}) {
    Playback playback(emitter("<Spawn rate='20'/><KillAge age='9'/><Ribbon from='0 1 0' to='tip'/>",
                              "<AttachPoint name='tip' position='0 3 0'/>"));
    playback.instance_velocity = {2, 0, 0};
    const std::vector<Particle> particles = playback.run(1, fps).particles();
    const Strip strip = Drawn(playback.world).strips().at(0);
    ASSERT_EQ(strip.size(), particles.size());
    for (std::size_t i = 0; i < strip.size(); ++i) {
      const double born = 1 - particles[i].age;
      EXPECT_WITHIN(point(strip[i].bottom.position), dvec3(2 * born, 1, 0), 1e-4);
      EXPECT_WITHIN(point(strip[i].top.position), dvec3(2 * born, 3, 0), 1e-4);
      EXPECT_EQ(normal_of(strip[i].top), dvec3(0, 0, 1));
    }
  }
}

const std::string kFan =
    "<Let name='way' value='vec3(cos(id / 2), sin(id / 2), 0)'/><InitOBB size='0.1'/><Ribbon "
    "from='way' to='3 * way' repeat='1' ";

// The outer edge is three times the inner, so the diagonal's middle is a quarter of the way round.
TEST(RibbonSheet, HasAStraightImageWhereItFansOut) {
  const Strip strip = Drawn(burst(6, kFan + "/>")).strips().at(0);
  const glm::dvec2 uv = uv_between(strip[2].top, strip[3].bottom);
  EXPECT_NEAR(uv.x, 0.6 - 0.2 / 4, 1e-3);
  EXPECT_NEAR(uv.y, 0.5, 1e-3);
}

// A chord of half a radian sags by 3.1% of the radius.
TEST(RibbonSmooth, KeepsBothEdgesOfASheetOnTheirCircles) {
  Playback playback(burst(6, kFan + "smooth='4'/>"));
  const Strip strip = Drawn(playback.start().world).strips().at(0);
  ASSERT_EQ(strip.size(), 21U);
  for (int i = 0; i <= 20; ++i) {
    const dvec3 way(std::cos(i / 8.0), std::sin(i / 8.0), 0);
    EXPECT_WITHIN(point(strip[i].bottom.position), way, 0.001);
    EXPECT_WITHIN(point(strip[i].top.position), 3.0 * way, 0.003);
  }
  EXPECT_EQ(outside_bounds(playback.world), 0);
}

TEST(RibbonSmooth, BlendsWidthAndColourBetweenParticles) {
  const Strip strip = Drawn(burst(2,
                                  "<Init name='position.x' value='4 * id'/><InitColor "
                                  "color='vec4(id, 2, 0, 1 - id)'/><Ribbon width='1 + id' "
                                  "smooth='4'/>"))
                          .strips()
                          .at(0);
  ASSERT_EQ(strip.size(), 5U);
  for (int i = 0; i <= 4; ++i) {
    EXPECT_WITHIN(strip[i].center, dvec3(i, 0, 0), 1e-6);
    EXPECT_WITHIN(strip[i].across, dvec3(0, 1 + i / 4.0, 0), 1e-6);
    EXPECT_EQ(color_of(strip[i].top.paint), glm::dvec4(i / 4.0, 2, 0, 1 - i / 4.0));
  }
}

TEST(RibbonSmooth, StaysInItsBoundsWhereItSwingsPastItsParticles) {
  Playback playback(burst(4,
                          "<Init name='position' value='10 * vec3(floor(id / 2), id == 1 || id == "
                          "2 ? 1 : 0, 0)'/><Ribbon width='0.01' smooth='8'/>"));
  EXPECT_GT(Drawn(playback.start().world).strips().at(0).at(12).center.y, 11);
  EXPECT_EQ(outside_bounds(playback.world), 0);
}

TEST(Ribbons, AScrollThatGoesByIdStillRunsFromJointToJointAfterManyBirths) {
  const Strip strip =
      Drawn(
          burst(9005,
                "<Init name='position' value='vec3(id - 9000, 0, 0)'/><KillIf test='id &lt; 9000'/>"
                "<Ribbon repeat='0' scroll='id / 2'/>"))
          .strips()
          .at(0);
  ASSERT_EQ(strip.size(), 5U);
  for (std::size_t joint = 1; joint < strip.size(); ++joint)
    EXPECT_NEAR(std::abs(strip[joint].top.uv[0] - strip[joint - 1].top.uv[0]), 0.5, 1e-3);
}

}  // namespace
}  // namespace mote::test::ribbons_tests
