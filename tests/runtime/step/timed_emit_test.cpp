// Emits that come in cycles, and `sibling`.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tests/support/diagnosed.hpp"

namespace mote::test::timed_emit_tests {
namespace {

// A child's size is its `sibling`, and its red is its parent's `id`.
std::string timed(const std::string& emit, const std::string& parent = "<KillAge age='1'/>",
                  const std::string& births = "<Burst count='1'/>") {
  return fmt::format(
      "<Effect><Emitter name='c'><InitSize size='sibling'/>"
      "<InitColor color='vec3(parent.id, 0, 0)'/><KillAge age='100'/></Emitter>"
      "<Emitter name='p'>{}{}<Emit on='alive' emitter='c' {}/></Emitter></Effect>",
      births, parent, emit);
}

// By parent, and then by `sibling`.
std::vector<Particle> children_at(double seconds, const std::string& xml, double fps = 60,
                                  const CompileOptions& options = {}) {
  std::vector<Particle> all = Playback(bytecode(xml, options)).wait(seconds, fps).particles();
  std::ranges::sort(all, {}, [](const Particle& p) { return std::pair(p.color[0], p.size); });
  return all;
}

TEST(TimedEmit, EachChildIsBornAtItsMomentOnItsParentsPathAtAnyFrameRate) {
  const std::string xml = timed("count='2' start='0.13' interval='0.011' cycles='50'",
                                "<InitVelocity velocity='3 10 0'/><ForceField force='0 -10 0'/>"
                                "<KillAge age='1'/>");
  for (const double fps : {1, 7, 60, 500}) {
    const std::vector<Particle> children = children_at(2, xml, fps, {.optimize = fps != 7});
    ASSERT_EQ(children.size(), 100U) << fps;
    for (std::size_t i = 0; i < children.size(); ++i) {
      const double born = 0.13 + 0.011 * std::floor(static_cast<double>(i) / 2);
      EXPECT_EQ(children[i].size, static_cast<float>(i));
      EXPECT_NEAR(children[i].age, 2 - born, 1e-4) << fps;
      EXPECT_WITHIN(position(children[i]), glm::dvec3(3 * born, (10 - 5 * born) * born, 0), 1e-3);
    }
  }
}

TEST(TimedEmit, CyclesAtTheVeryBirthAndDeathCount) {
  for (const double fps : {10, 30, 60, 144}) {
    const std::string xml = timed("interval='1 / 60' cycles='forever'", "<KillAge age='7'/>");
    EXPECT_EQ(children_at(8, xml, fps).size(), 421U) << fps;
    EXPECT_EQ(children_at(1, xml, fps).size(), 61U) << fps;
    EXPECT_EQ(children_at(2, timed("start='1'"), fps).size(), 1U);
    EXPECT_EQ(children_at(2, timed("start='1.001'"), fps).size(), 0U);
  }
  EXPECT_EQ(Playback(timed("start='0' count='3'")).start().start().run(1).counts().born, 3U);
  EXPECT_EQ(Playback(timed("start='0' count='3'")).start().counts().born, 3U);
}

TEST(TimedEmit, CyclesWithNoIntervalOrBeforeTheBirthComeAtOnce) {
  const std::vector<Particle> together =
      children_at(1, timed("start='0.25' interval='0' cycles='700'"));
  ASSERT_EQ(together.size(), 700U);
  EXPECT_EQ(together.back().size, 699);
  for (const Particle& child : together) EXPECT_NEAR(child.age, 0.75, 1e-5);

  const std::vector<Particle> early =
      children_at(1, timed("start='-0.25' interval='0.1' cycles='5'"));
  ASSERT_EQ(early.size(), 5U);
  const std::array ages = {1.0, 1.0, 1.0, 0.95, 0.85};
  for (std::size_t i = 0; i < ages.size(); ++i) EXPECT_NEAR(early[i].age, ages.at(i), 1e-5);
}

TEST(TimedEmit, AStartIsDrawnForEachParentAndAnIntervalForEachCycle) {
  const std::string xml = timed("start='0 .. 0.2' interval='(1 .. 3) / 100' cycles='20'",
                                "<KillAge age='1'/>", "<Burst count='40'/>");
  const std::vector<Particle> slow = children_at(1, xml, 5);
  const std::vector<Particle> fast = children_at(1, xml, 240);
  ASSERT_EQ(slow.size(), 800U);
  ASSERT_EQ(fast.size(), 800U);
  std::set<float> starts;
  double squares = 0;
  for (std::size_t i = 0; i < slow.size(); ++i) {
    EXPECT_NEAR(slow[i].age, fast[i].age, 1e-4);
    if (i % 20 == 0) starts.insert(slow[i].age);
    if (i % 20 < 2) continue;
    const double gap = slow[i - 1].age - slow[i].age;
    EXPECT_NEAR(gap, 0.02, 0.01001);
    squares += std::pow(gap - (slow[i - 2].age - slow[i - 1].age), 2);
  }
  EXPECT_EQ(starts.size(), 40U);
  EXPECT_GE(*starts.begin(), 0.7999);
  // The difference of two uniform draws of width w has a variance of w² / 6.
  EXPECT_NEAR(squares / 720, 0.02 * 0.02 / 6, 1.5e-5);
}

TEST(TimedEmit, AnAttributeGivesAParentOneInterval) {
  const std::vector<Particle> children =
      children_at(1, timed("interval='gap' cycles='3'",
                           "<Attribute name='gap' value='0.1 .. 0.4'/><KillAge age='1'/>"));
  ASSERT_EQ(children.size(), 3U);
  EXPECT_NEAR(children[0].age - children[1].age, children[1].age - children[2].age, 1e-5);
}

TEST(TimedEmit, ACountIsWorkedOutAtItsCyclesMoment) {
  const std::string xml = timed("count='round(100 * age)' start='0.1' interval='0.2' cycles='3'");
  for (const double fps : {4, 60}) EXPECT_EQ(children_at(1, xml, fps).size(), 10U + 30 + 50);
}

TEST(TimedEmit, ItEndsWithItsParentAndKeepsToItsVariant) {
  EXPECT_EQ(children_at(2,
                        timed("interval='0.1' cycles='forever'",
                              "<InitVelocity velocity='0 -1 0'/><KillAge age='9'/>"
                              "<CollidePlane point='0 -0.55 0' kill='true'/>"),
                        4)
                .size(),
            6U);
  Playback playback(R"(<Effect><Emitter name="c"><InitSize size="parent.variant"/></Emitter>
      <Emitter><Burst count="50"/><Variant/><Variant><Emit on="alive" emitter="c" start="0.1"/></Variant>
      </Emitter></Effect>)");
  const std::vector<Particle> children = playback.run(0.5).particles();
  EXPECT_GT(children.size(), 10U);
  for (const Particle& child : children) EXPECT_EQ(child.size, 1);
}

// A float of that many seconds is good to a millisecond.
TEST(TimedEmit, ItsIntervalsAreStillEvenAfterHours) {
  Playback playback(R"(<Effect><Emitter name="c"><KillAge age="5"/></Emitter>
      <Emitter><Burst count="1"/><KillIf test="false"/>
      <Emit on="alive" emitter="c" interval="0.7" cycles="forever"/></Emitter></Effect>)");
  const std::vector<Particle> children = playback.run(4 * 3600, 0.125).particles();
  ASSERT_GE(children.size(), 7U);
  for (std::size_t i = 1; i < children.size(); ++i)
    EXPECT_NEAR(children[i - 1].age - children[i].age, 0.7, 5e-5);
  EXPECT_NEAR(static_cast<double>(playback.counts().born), 4 * 3600 / 0.7, 1.5);
}

TEST(TimedEmit, TheCostReportBoundsItClosely) {
  struct Case {
    std::string xml;
    std::uint64_t peak;
  };
  const std::string brief =
      "<Effect><Emitter name='c'><KillAge age='0.25'/></Emitter><Emitter><Burst count='10'/>"
      "<KillAge age='5'/><Emit on='alive' emitter='c' count='2' interval='0.1' cycles='forever'/>"
      "</Emitter></Effect>";
  for (const auto& [xml, peak] : {Case{timed("count='3' interval='0.1' cycles='4'"), 13},
                                  Case{timed("interval='0.25' cycles='forever'"), 6},
                                  Case{timed("start='-1' interval='0.25' cycles='forever'"), 10},
                                  Case{timed("interval='0' cycles='30'"), 31}, Case{brief, 70}}) {
    const std::uint64_t bound = effect_cost(bytecode(xml))->particles.value.value_or(0);
    EXPECT_GE(bound, peak) << xml;
    EXPECT_LE(bound, peak + peak / 4) << xml;
  }
  const Bound open = effect_cost(bytecode(timed("start='0' count='id'")))->particles;
  EXPECT_NE(open.unbounded_because.find("the Emit in 'p' depends on 'id'"), std::string::npos);
}

TEST(TimedEmit, ItsMistakesAreNamed) {
  const auto in = [](const std::string& emit) {
    return "<Effect><Emitter name='c'/><Emitter>" + emit + "</Emitter></Effect>";
  };
  expect_errors({
      {in("<Emit on='death' emitter='c' start='§1'/>"), "only for on=\"alive\""},
      {in("<Emit on='alive' emitter='c' rate='3' cycles='§2'/>"), "give this or a rate"},
      {in("<§Emit on='alive' emitter='c' count='3'/>"), "needs a rate, or else a start or cycles"},
      {in("<Emit on='alive' emitter='c' cycles='forever' interval='§0'/>"), "at most 10000 cycles"},
  });
}

TEST(Sibling, CountsTheBirthsOfOneSource) {
  const auto sizes = [](const std::string& xml) {
    std::multiset<float> all;
    for (const Particle& each : Playback(xml).wait(0.5).particles()) all.insert(each.size);
    return all;
  };
  using Sizes = std::multiset<float>;
  EXPECT_EQ(sizes(emitter("<Burst count='2' cycles='2' interval='0.1'/><Spawn rate='5'/>"
                          "<InitSize size='1'/><SizeAge size='sibling'/>")),
            (Sizes{0, 1, 2, 3, 0, 1}));
  for (const char* emit : {"on='birth' count='3'", "on='alive' rate='7'"}) {
    EXPECT_EQ(sizes(fmt::format("<Effect><Emitter name='c'><InitSize size='10 * parent.sibling + "
                                "sibling'/></Emitter><Emitter><Burst count='2'/>"
                                "<Emit {} emitter='c'/></Emitter></Effect>",
                                emit)),
              (Sizes{0, 1, 2, 10, 11, 12}));
  }
}

}  // namespace
}  // namespace mote::test::timed_emit_tests
