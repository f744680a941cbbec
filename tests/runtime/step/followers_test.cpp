// Particles with space="parent". Expected places come from glm's own matrices.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>

#include "mote/thread_pool.hpp"
#include "tests/support/diagnosed.hpp"
#include "tests/support/events.hpp"
#include "tests/support/playback.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::followers_tests {
namespace {

const glm::dmat4 kStill(1);
constexpr glm::dvec3 kX(1, 0, 0);
constexpr glm::dvec3 kY(0, 1, 0);
constexpr glm::dvec3 kZ(0, 0, 1);

glm::dmat4 shift(const glm::dvec3& by) { return glm::translate(kStill, by); }
glm::dmat4 turn(double degrees, const glm::dvec3& axis) {
  return glm::rotate(kStill, glm::radians(degrees), axis);
}
glm::dmat4 grow(const glm::dvec3& by) { return glm::scale(kStill, by); }
glm::dvec3 at(const glm::dmat4& matrix, const glm::dvec3& point = {}) {
  return matrix * glm::dvec4(point, 1);
}

// One parent, which gives one child at birth. Both live for 100 s unless they say otherwise.
std::string pair(const std::string& parent, const std::string& settings, const std::string& child,
                 const std::string& effect = "") {
  return fmt::format(
      "<Effect {}><Emitter name='parent'><Burst count='1'/><KillAge age='100'/>{}<Emit on='birth' "
      "emitter='child'/></Emitter>"
      "<Emitter name='child' space='parent' {}><KillAge age='100'/>{}</Emitter></Effect>",
      effect, parent, settings, child);
}

const std::string kOrb =
    "<InitVelocity velocity='2 0 0'/><InitSize size='1'/><SizeAge size='1 + age'/><Axes "
    "rotation='vec3(0, 30 + 60 * age, 0)'/>";
const std::string kArm = "<Init name='position' value='1 2 0'/>";

TEST(Followers, TakeWhatTheyListAtAnyFrameRate) {
  const glm::dmat4 place = shift({2, 0, 0});
  const glm::dmat4 twice = grow(glm::dvec3(2));
  const std::vector<std::pair<std::string, glm::dmat4>> cases = {
      {"", place * turn(90, kY) * twice},
      {"follow='position rotation'", place * turn(90, kY)},
      {"follow='Position, scale'", place * twice},
      {"follow='rotation'", turn(90, kY)},
      {"follow='none'", kStill},
      {"atBirth='rotation'", place * turn(30, kY) * twice},
      {"atBirth='position rotation scale'", turn(30, kY)}};
  for (const auto& [settings, expected] : cases) {
    for (const double fps : {7, 60}) {
      SCOPED_TRACE(settings);
      EXPECT_WITHIN(position(Playback(pair(kOrb, settings, kArm)).run(1, fps).only(1)),
                    at(expected, {1, 2, 0}), 1e-4);
    }
  }
}

TEST(Followers, MoveInTheirParentsAxesWhileGravityStaysDown) {
  const std::string parent = "<Axes rotation='0 0 90' scale='2 4 1'/>";
  const glm::dmat4 axes = turn(90, kZ) * grow({2, 4, 1});
  const auto after = [&](const std::string& ops) {
    return position(Playback(pair(parent, "", ops)).run(1).only(1));
  };
  EXPECT_WITHIN(after("<InitVelocity velocity='1 1 1'/>"), at(axes, {1, 1, 1}), 1e-4);
  EXPECT_WITHIN(after(kArm + "<LimitSpeed speed='1'/>"), at(axes, {1, 2, 0}), 1e-4);
  EXPECT_WITHIN(after("<ForceField force='0 -10 0'/>"), glm::dvec3(0, -5, 0), 1e-4);
  EXPECT_WITHIN(after("<ForceField force='0 -10 0' local='true'/>"), at(axes, {0, -5, 0}), 1e-4);
  EXPECT_WITHIN(
      after("<Set name='position' value='vec3(age, 0, 0)'/><Axes offset='vec3(0, 0, 3 * age)'/>"),
      at(axes, kX) + 3.0 * kZ, 1e-4);
  EXPECT_WITHIN(
      after("<Init name='position' value='1 0 0'/><Axes offset='vec3(0, 0, effectPosition.y)'/>"),
      at(axes, kX) + 2.0 * kZ, 1e-4);
}

TEST(Followers, AParentsRotationTurnsThemAsItDoesItsDrawingOp) {
  const auto after = [&](const std::string& ops, const std::string& effect = "") {
    return position(
        Playback(pair("<InitRotation spin='90'/>" + ops, "", kArm, effect)).run(1).only(1));
  };
  EXPECT_WITHIN(after(""), at(turn(90, kZ), {1, 2, 0}), 1e-4);
  EXPECT_WITHIN(after("<Sprite/>"), at(turn(90, kY), {1, 2, 0}), 1e-4);
  EXPECT_WITHIN(after("<Ring faceCamera='false'/>"), at(turn(90, kY), {1, 2, 0}), 1e-4);
  EXPECT_WITHIN(after("<Ring normal='1 0 0'/>"), at(turn(90, kX), {1, 2, 0}), 1e-4);
  EXPECT_WITHIN(after("<Mesh mesh='builtin:cube' direction='1 0 0' up='0 0 1'/>"),
                at(turn(-90, kZ) * turn(90, kY), {1, 2, 0}), 1e-4);
  // A file with Z up has the same picture, turned.
  EXPECT_WITHIN(after("<Sprite/>", "up='z'"), at(turn(-90, kX) * turn(90, kZ), {1, 2, 0}), 1e-4);
}

const std::string kGenerations = R"xml(<Effect>
  <Emitter name="a" space="local"><Burst count="1"/><InitVelocity velocity="1 0 0"/><KillAge age="2"/>
    <Axes scale="1 2 3" rotation="age * vec3(10, 20, 30)" order="zxy"/><Emit on="birth" emitter="b"/></Emitter>
  <Emitter name="b" space="parent" killWithParent="true"><InitVelocity velocity="0 1 0"/>
    <Axes scale="-1 1 0.5" axis="1 1 0" angle="50 * age"/><Axes rotation="age * vec3(5, 15, 25)"/>
    <Emit on="birth" emitter="c"/></Emitter>
  <Emitter name="c" space="parent" killWithParent="true"><InitVelocity velocity="0 0 1"/><InitSize size="2"/>
    <Emit on="birth" emitter="d"/></Emitter>
  <Emitter name="d" space="parent" killWithParent="true"><Init name="position" value="1 1 1"/></Emitter>
</Effect>)xml";

TEST(Followers, GenerationsComposeUnderATurnedAndScaledInstanceAndDieTogether) {
  const glm::dmat4 instance = shift({5, 6, 7}) * turn(40, kY) * grow(glm::dvec3(2));
  const glm::dmat4 a =
      instance * shift(kX) * turn(20, kY) * turn(10, kX) * turn(30, kZ) * grow({1, 2, 3});
  const glm::dmat4 b = a * shift(kY) * turn(25, kZ) * turn(15, kY) * turn(5, kX) *
                       turn(50, kX + kY) * grow({-1, 1, 0.5});
  const glm::dmat4 c = b * shift(kZ) * grow(glm::dvec3(2));
  for (const bool optimize : {false, true}) {
    Playback playback(bytecode(kGenerations, {.optimize = optimize}), kWholeSteps,
                      PlayOptions::from_matrix(instance));
    playback.wait(1);
    EXPECT_WITHIN(position(playback.only(1)), at(b), 1e-4);
    EXPECT_WITHIN(position(playback.only(2)), at(c), 1e-4);
    EXPECT_WITHIN(position(playback.only(3)), at(c, {1, 1, 1}), 2e-4);
    EXPECT_EQ(playback.wait(59.0 / 60).world.stats().particles.live, 4U);
    EXPECT_EQ(playback.wait(1.0 / 60).world.stats().particles.live, 0U);
  }
}

TEST(Followers, AnOrphanKeepsTheLastAxesThatItSaw) {
  Playback playback(pair(kOrb + "<KillAge age='1.001'/>", "", "<InitVelocity velocity='1 0 0'/>"));
  EXPECT_WITHIN(position(playback.run(3).only(1)),
                at(shift({2, 0, 0}) * turn(90, kY) * grow(glm::dvec3(2)), {3, 0, 0}), 1e-4);
  // It stays in the world as the instance goes far, and takes a new anchor.
  playback.instance_velocity = {0, 0, 500};
  EXPECT_WITHIN(position(playback.run(1).only(1)), glm::dvec3(2, 0, -8), 1e-3);
}

TEST(Followers, WhatIsTakenAtBirthStaysBehindAsTheInstanceMovesAndTurns) {
  Playback playback(R"xml(<Effect>
    <Emitter name="a" space="local"><Burst count="1"/><KillAge age="9"/><Axes rotation="vec3(0, 0, 600 * age)"/>
      <Emit on="alive" rate="6.5" emitter="b"/></Emitter>
    <Emitter name="b" space="parent" atBirth="position rotation scale"><InitVelocity velocity="1 0 0"/><KillAge age="9"/></Emitter>
  </Effect>)xml");
  playback.wait(0.2);
  ASSERT_TRUE(
      playback.world.move(playback.instance, {9, 9, 9}, glm::angleAxis(1.0F, glm::vec3(kX))));
  EXPECT_WITHIN(position(playback.wait(0.8).particles(1).at(0)),
                at(turn(600 / 6.5, kZ), {1 - 1 / 6.5, 0, 0}), 1e-3);
}

TEST(Followers, TakeTheirParentsColourWhenTheyListIt) {
  const std::string parent = "<InitColor color='1 0.5 0.25 1'/><AlphaAge alpha='1 - age / 2'/>";
  for (const auto& [settings, green, alpha] :
       {std::tuple("", 0.5, 0.8), {"follow='color'", 0.25, 0.4}, {"atBirth='color'", 0.25, 0.8}}) {
    const Particle child =
        Playback(pair(parent, settings, "<InitColor color='1 0.5 1 0.8'/>")).run(1).only(1);
    EXPECT_NEAR(child.color[1], green, 1e-5) << settings;
    EXPECT_NEAR(child.color[3], alpha, 1e-5) << settings;
  }
}

TEST(Followers, TheirEventsAndFreeChildrenAreWhereTheyAreWithTheirWholeVelocity) {
  Playback playback(R"xml(<Effect>
    <Emitter name="a"><Burst count="1"/><InitVelocity velocity="3 0 0"/><KillAge age="9"/><Emit on="birth" emitter="b"/></Emitter>
    <Emitter name="b" space="parent"><InitVelocity velocity="0 1 0"/><KillAge age="0.95"/>
      <Event name="gone" on="death"/><Emit on="alive" rate="3" emitter="c" inherit="1"/></Emitter>
    <Emitter name="c"><KillAge age="9"/></Emitter>
  </Effect>)xml");
  const std::vector<Heard> heard = listen(playback.world, 1, 10);
  ASSERT_EQ(heard.size(), 1U);
  EXPECT_WITHIN(heard[0].position, glm::dvec3(3, 1, 0) * 0.95, 1e-4);
  EXPECT_WITHIN(glm::dvec3(heard[0].velocity), glm::dvec3(3, 1, 0), 1e-3);
  ASSERT_EQ(playback.particles(2).size(), 2U);
  for (const Particle& each : playback.particles(2))
    EXPECT_WITHIN(position(each), glm::dvec3(3, 1, 0), 1e-3);
}

// Each child works out for itself where its parent must be, and shows its error as its size.
const std::string kSwarm = R"xml(<Effect><Param name="rate" value="40" min="0" max="300000"/>
  <Emitter name="a"><Spawn rate="rate"/><InitVelocity velocity="-5 .. 5"/><KillAge age="0.05 .. 0.6"/>
    <Attribute name="often" value="2 .. 12"/><Emit on="alive" rate="often" emitter="b"/></Emitter>
  <Emitter name="b" space="parent" killWithParent="true">
    <Attribute name="start" value="parent.position"/><Attribute name="speed" value="parent.velocity"/>
    <Attribute name="left" value="parent.life - parent.age"/>
    <Set name="size" value="distance(effectPosition, start + speed * age)"/>
    <Set name="color" value="vec4(left - age, 1, 1, 1)"/></Emitter>
</Effect>)xml";

std::uint64_t swarm_hash(WorldSettings settings, int instances, float rate) {
  World world(settings);
  const EffectId effect = *world.load(bytecode(kSwarm));
  for (int i = 0; i < instances; ++i)
    EXPECT_TRUE(world.set(world.play(effect), "rate", rate * static_cast<float>(1 + i % 7) / 4));
  for (int frame = 0; frame < 30; ++frame) world.update(1.0 / 50);
  std::size_t children = 0;
  std::size_t astray = 0;
  world.for_each_particle([&](InstanceId, std::uint32_t emitter, const Particle& each) {
    children += emitter;
    astray += emitter == 1 && (each.size > 1e-4 || each.color[0] < -1e-4) ? 1 : 0;
  });
  // About 0.33 s × the rate are parents, and each has had one child on average.
  EXPECT_GT(children, 0.15 * rate * instances * (instances == 1 ? 0.25 : 1));
  EXPECT_EQ(astray, 0U);
  return world.state_hash();
}

TEST(Followers, EachFindsItsOwnParentInSharedPagesAndAmongManyOnAnyMachine) {
  ThreadPool pool(3);
  for (const auto& [instances, rate] : {std::pair(150, 12.0F), {40, 300.0F}, {1, 40000.0F}}) {
    const std::uint64_t expected = swarm_hash({.jobs = pool.jobs()}, instances, rate);
    for (const Isa isa : available_isas())
      EXPECT_EQ(swarm_hash({.isa = isa}, instances, rate), expected);
  }
}

TEST(Followers, FindTheirParentsAmongMorePagesThanAreListed) {
  Playback playback(R"xml(<Effect>
    <Emitter name="a"><Burst count="200000"/><InitVelocity velocity="vec3(id / 1000, 0, 0)"/><KillAge age="id % 3 == 0 ? 0.01 : 9"/>
      <Emit on="birth" emitter="b" count="id % 100 == 1 ? 1 : 0"/></Emitter>
    <Emitter name="b" space="parent" killWithParent="true"><InitSize size="parent.id / 1000"/></Emitter>
  </Effect>)xml");
  const std::vector<Particle> children = playback.run(1, 2).particles(1);
  EXPECT_EQ(children.size(), 1334U);  // of 2,000, those whose parent's id is no multiple of 3
  for (const Particle& each : children) ASSERT_NEAR(each.position[0], each.size, 1e-3);
}

TEST(Followers, KeepTheirParentsThroughSnapshotsSleepAndRooms) {
  const std::string xml = R"xml(<Effect>
    <Emitter name="a"><Spawn rate="5"/><InitVelocity velocity="6 0 0"/><KillAge age="2.1"/><Emit on="birth" emitter="b"/></Emitter>
    <Emitter name="b" space="parent" killWithParent="true"><Init name="position" value="0 1 0"/></Emitter></Effect>)xml";
  Playback playback(xml, kWholeSteps, {.position = {1, 1, 0}});
  playback.instance_position = {1, 1, 0};
  playback.instance_velocity = {3, 0, 0};
  set_corridor(playback.world, 6);
  for (int leg = 0; leg < 12; ++leg) {
    see_rooms(playback.world, {static_cast<RoomId>(leg * 5 % 6)});
    playback.run(0.7);
    ASSERT_TRUE(playback.world.restore(snapshot_of(playback.world)));
    see_rooms(playback.world, {0, 1, 2, 3, 4, 5});
    const std::vector<Particle> parents = playback.run(0.05).particles(0);
    const std::vector<Particle> children = playback.particles(1);
    ASSERT_EQ(children.size(), parents.size());
    ASSERT_GE(parents.size(), 3U);
    for (std::size_t i = 0; i < parents.size(); ++i)
      EXPECT_WITHIN(position(children[i]), position(parents[i]) + kY, 1e-4);
  }
}

TEST(Followers, WhatDoesNotSuitThemIsRefusedWithItsCause) {
  const auto child = [](const std::string& settings, const std::string& ops = "") {
    return pair("", settings, ops);
  };
  expect_errors({
      {child("follow='§place'"), "'place' is not position, rotation, scale, color or none"},
      {child("follow='§scale' atBirth='scale'"), "'scale' is in atBirth too"},
      {child("", "<§Spawn/>"), "would have no parent to follow"},
      {child("", "<§CollidePlane/>"),
       "CollidePlane does not suit an emitter with space=\"parent\""},
      {child("", "<Axes scale='§axisX'/>"), "axes cannot be read while they are being set"},
      {"<Effect><Emitter space='§parent'/></Effect>", "has no parent to follow"},
      {R"(<Effect><Emitter><Emit on='birth' emitter='c'/></Emitter><Emitter name='c' space='parent' killWithParent='§1 > 2'/></Effect>)",
       "give the emitter a kill op"},
      {"<Effect><Emitter follow='§scale'/></Effect>", "only for space=\"parent\""},
      {"<Effect><Emitter name='a'><Emit on='birth' emitter='c'/></Emitter><Emitter name='b'><§Emit "
       "on='birth' emitter='c'/></Emitter>"
       "<Emitter name='c' space='parent'/></Effect>",
       "'c' follows 'a', so no other emitter"},
      {"<Effect><Emitter name='a' space='§parent'><Emit on='death' emitter='a' "
       "maxDepth='2'/></Emitter></Effect>",
       "would follow itself"},
  });
}

}  // namespace
}  // namespace mote::test::followers_tests
