// Particles that are emitters.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "tests/support/playback.hpp"
#include "tests/support/statistics.hpp"

namespace mote::test::hierarchy_tests {
namespace {

using V = glm::dvec3;

TEST(Hierarchy, TenByTwentyByFiveIsAThousandAtTheSamePlacesAt15And240Fps) {
  for (const char* first :
       {"on='death' count='20'", "on='alive' rate='40'", "on='birth' count='20'"}) {
    for (const char* second :
         {"on='death' count='5'", "on='alive' rate='25'", "on='birth' count='5'"}) {
      SCOPED_TRACE(fmt::format("{}, then {}", first, second));
      const std::string xml = fmt::format(R"(<Effect>
          <Emitter name="grandchild"><InitVelocity velocity="0 +- 1"/><KillAge age="9"/></Emitter>
          <Emitter name="child"><InitSphere/><InitVelocity speed="3 .. 6"/><Drag amount="4"/>
            <Emit {} emitter="grandchild" inherit="0.5"/><KillAge age="0.2"/></Emitter>
          <Emitter name="parent"><Spawn rate="37" duration="0.28"/><InitVelocity speed="20" spread="40"/>
            <ForceField force="0 -9.8 0"/><Drag amount="2"/><Emit {} emitter="child" inherit="0.3"/>
            <KillAge age="0.5"/></Emitter></Effect>)",
                                          second, first);
      Playback slow(xml);
      Playback fast(xml);
      const std::vector<Particle> at_15 = slow.run(1.2, 15).particles();
      const std::vector<Particle> at_240 = fast.run(1.2, 240).particles();
      EXPECT_EQ(slow.counts(2).born, 10U);
      EXPECT_EQ(slow.counts(1).born, 200U);
      ASSERT_EQ(at_15.size(), 1000U);
      ASSERT_EQ(at_240.size(), 1000U);
      for (const Particle& particle :
           at_15) {  // births at the very same moment may swap places in the list
        const auto gap = [&](const Particle& other) {
          return distance(position(particle), position(other));
        };
        ASSERT_LT(std::ranges::min(measure(at_240, gap)), 1e-4);
      }
    }
  }
}

std::string family(const std::string& parent, const std::string& child,
                   const std::string& child_settings = "") {
  return fmt::format(
      "<Effect><Emitter name='c' {}>{}<KillAge age='9'/></Emitter><Emitter "
      "name='p'>{}</Emitter></Effect>",
      child_settings, child, parent);
}

TEST(Hierarchy, AChildStartsWhereAndWhenItsParentDied) {
  Playback playback(family(
      R"(<Burst count="1" time="0.1"/><InitVelocity velocity="10 10 0"/><ForceField force="0 -10 0"/>
      <Emit on="death" emitter="c" inherit="0.5"/><KillAge age="0.4"/>)",
      "<InitOBB center='0 0 1' size='0'/>"));
  const Particle child = playback.run(1, 1).only();
  EXPECT_NEAR(child.age, 0.5, 1e-6);
  EXPECT_WITHIN(velocity(child), V(5, 3, 0), 1e-5);
  EXPECT_WITHIN(position(child), V(4, 3.2, 1) + V(5, 3, 0) * 0.5, 1e-5);
}

TEST(Hierarchy, ChildrenThroughLifeLieOnTheParentsPathAndTakeItsValuesThen) {
  Playback playback(family(
      R"(<Burst count="1"/><InitVelocity velocity="12 0 0"/><Drag amount="3"/>
      <Set name="position.y" value="2 * age"/><Attribute name="heat" value="7"/><Set name="heat" value="heat - dt"/>
      <Emit on="alive" emitter="c" rate="10"/><KillAge age="0.7"/>)",
      "<InitColor color='vec4(parent.heat, parent.age, parent.velocity.x, parent.position.x)'/>"));
  const std::vector<Particle> trail = playback.run(1, 2).particles();
  ASSERT_EQ(trail.size(), 7U);
  for (std::size_t i = 0; i < trail.size(); ++i) {
    const double moment = static_cast<double>(i + 1) / 10;
    EXPECT_NEAR(trail[i].age, 1 - moment, 1e-6);
    EXPECT_WITHIN(position(trail[i]), V(4 * (1 - std::exp(-3 * moment)), 2 * moment, 0), 1e-5);
    EXPECT_NEAR(trail[i].color[0], 7 - moment, 1e-5);
    EXPECT_NEAR(trail[i].color[1], moment, 1e-6);
    EXPECT_NEAR(trail[i].color[2], 12 * std::exp(-3 * moment), 1e-5);
    EXPECT_NEAR(trail[i].color[3], trail[i].position[0], 1e-6);
  }
}

TEST(Hierarchy, AChildInheritsSizeAndColourAsTheyAreDrawn) {
  Playback playback(family(
      R"(<Burst count="1"/><InitSize size="2"/><SizeAge size="0: 1; 1: 3"/><InitColor color="1 0.5 0"/>
      <AlphaAge alpha="0.25"/><Attribute name="lucky" value="true"/><Emit on="death" emitter="c"/>)",
      "<InitSize size='parent.lucky ? parent.size : 0'/><InitColor color='parent.color'/>"));
  const Particle child = playback.run(1.5).only();
  EXPECT_EQ(child.size, 6);
  EXPECT_EQ(child.color, (std::array{1.0F, 0.5F, 0.0F, 0.25F}));
}

TEST(Hierarchy, ARateThatChangesAndAFractionalCountKeepTheirMeans) {
  const auto children = [](const char* emit) {
    return static_cast<double>(
        Playback(family(fmt::format("<Burst count='4000'/><Emit emitter='c' {}/>", emit), ""))
            .run(1.5, 20)
            .counts()
            .born);
  };
  EXPECT_EQ(children("on='alive' rate='0: 21; 1: 0'"), 4000 * 10);
  EXPECT_NEAR(children("on='death' count='1.25'"), 5000, 4 * std::sqrt(4000 * 0.25 * 0.75));
}

TEST(Hierarchy, AnyKindOfDeathEmitsButNotTurningNonFinite) {
  Playback playback(
      family(R"xml(<Burst count="10"/><KillIf test="age > 0.2"/><Emit on="death" emitter="c"/>
      <Set name="position.x" value="age > 0.1 ? 1 / mod(id, 2) : 0"/>)xml",
             ""));
  EXPECT_EQ(playback.run(1).counts().born, 5U);
}

TEST(Hierarchy, ACycleEndsAtItsMaxDepthEvenWithinOneStep) {
  for (const double fps : {1.0, 100.0}) {
    Playback playback(
        emitter(R"xml(<Burst count="1"/><Attribute name="x" type="float" value="parent.x + 1"/>
        <Init name="position.y" value="x"/><KillAge age="depth < 6 ? 0.1 : 9"/>
        <Emit on="death" emitter="e" count="2" maxDepth="6"/>)xml"));
    const std::vector<Particle> leaves = playback.run(1, fps).particles();
    EXPECT_EQ(playback.counts().born, 127U);
    ASSERT_EQ(leaves.size(), 64U);
    EXPECT_NEAR(leaves[0].age, 0.4, 1e-5);
    EXPECT_EQ(leaves[0].position[1], 1 + 2 + 3 + 4 + 5 + 6 + 7);
  }
}

TEST(Hierarchy, AChainMayBeAsDeepAsThereAreEmitters) {
  std::string xml = "<Effect><Emitter name='e0'><Burst count='1'/>";
  for (int i = 1; i < 100; ++i) {
    xml += fmt::format(
        "<Emit on='birth' emitter='e{0}'/></Emitter><Emitter name='e{0}'><InitOBB center='1 0 0' "
        "size='0'/>",
        i);
  }
  EXPECT_EQ(Playback(xml + "</Emitter></Effect>").start().only(99).position[0], 99);
}

TEST(Hierarchy, ALocalChildOfAWorldParentStartsAtItAndThenFollowsTheInstance) {
  Playback playback(family("<Burst count='1'/><Emit on='death' emitter='c'/><KillAge age='0.25'/>",
                           "", "space='local'"));
  playback.instance_velocity = {8, 0, 0};
  EXPECT_WITHIN(position(playback.run(1, 3).only()), V(8 * 0.75, 0, 0), 1e-5);
}

TEST(Hierarchy, ChildrenThatOverflowTheBirthLogAreCounted) {
  Playback playback(family("<Burst count='1000'/><Emit on='death' emitter='c' count='3'/>", ""),
                    {.birth_log_bytes = 4096});
  const ParticleCounts counts = playback.run(2).counts();
  EXPECT_GT(counts.born, 0U);
  EXPECT_GT(counts.dropped, 0U);
  EXPECT_EQ(counts.born + counts.dropped, 3000U);
}

// A burst may end one page, fill a second and begin a third.
TEST(Hierarchy, ChildrenOfOneMomentAreInTheirParentsOrderWhereverPagesEnd) {
  for (int count = 300; count < 900; count += 37) {
    Playback playback(fmt::format(
        "<Effect><Emitter><Burst count='{}' cycles='8' interval='0.125'/><InitSize size='id'/>"
        "<InitVelocity speed='1 .. 2'/><KillAge age='9'/><Emit on='birth' "
        "emitter='child'/></Emitter>"
        "<Emitter name='child'><InitSize size='parent.size'/><KillAge age='9'/></Emitter></Effect>",
        count));
    const std::vector<Particle> children = playback.run(1).particles(1);
    ASSERT_EQ(children.size(), 8 * count);
    EXPECT_TRUE(std::ranges::is_sorted(children, {}, &Particle::size)) << count;
  }
}

TEST(Hierarchy, TheChildrenOfEachBounceHaveDrawsOfTheirOwn) {
  Playback playback(R"(<Effect>
    <Emitter name="ball"><Burst count="1"/><InitVelocity velocity="0 2 0"/><ForceField force="0 -8 0"/>
      <CollidePlane bounce="1"/><KillAge age="9"/><Emit on="collide" emitter="dust"/></Emitter>
    <Emitter name="dust"><InitSize size="0 .. 1"/><KillAge age="9"/></Emitter></Effect>)");
  std::set<float> sizes;
  for (const Particle& each : playback.run(2.2).particles(1)) sizes.insert(each.size);
  EXPECT_EQ(sizes.size(), 4U);  // it lands every half second
}

}  // namespace
}  // namespace mote::test::hierarchy_tests
