// Hot reload: what survives it, and that the result is the new effect at the same moment.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/drawn.hpp"
#include "tests/support/heap.hpp"
#include "tests/support/playback.hpp"

namespace mote::test::reload_tests {
namespace {

const std::string kSpray =
    R"(<Spawn rate="200"/><InitVelocity speed="1 .. 3" spread="40"/><KillAge age="0.5 .. 1"/>)";
const std::string kFalling = R"(<Spawn rate="90"/><InitVelocity speed="2" spread="10"/>
    <ForceField force="0 -5 0"/><KillAge age="1.5"/>)";

// One particle that sits at `place`.
std::string marker(const std::string& declarations, const std::string& place) {
  return burst(1, fmt::format(R"(<Set name="position" value="{}"/>)", place), declarations);
}

void expect_counts_add_up(World& world) {
  const ParticleCounts counts = world.stats().particles;
  std::uint64_t live = 0;
  world.for_each_particle([&](InstanceId, std::uint32_t, const Particle&) { ++live; });
  EXPECT_EQ(counts.live, live);
  EXPECT_EQ(counts.born, counts.live + counts.died);
}

TEST(Reload, GivesWhatTheNewVersionWouldHaveAtTheSameMoment) {
  const PlayOptions options = {
      .position = {3, 4, 5}, .rotation = glm::quat(0.8F, 0, 0, 0.6F), .scale = 2};
  Playback edited(emitter(kSpray), kWholeSteps, options);
  Playback fresh(emitter(kFalling), kWholeSteps, options);
  edited.wait(2);
  ASSERT_TRUE(edited.world.reload(edited.effect, bytecode(emitter(kFalling))));

  EXPECT_NEAR(*edited.world.time(edited.instance), 2, 1e-9);
  EXPECT_EQ(edited.world.state_hash(), fresh.wait(2).world.state_hash());
  EXPECT_EQ(edited.wait(1).world.state_hash(), fresh.wait(1).world.state_hash());
  expect_counts_add_up(edited.world);
}

TEST(Reload, AfterAnHourReplaysOnlyWhatIsStillAlive) {
  Playback edited(emitter(kSpray));
  edited.wait(3600, 0.5);
  ASSERT_TRUE(edited.world.reload(edited.effect, bytecode(emitter(kFalling))));
  EXPECT_NEAR(*edited.world.time(edited.instance), 3600, 1e-6);
  EXPECT_NEAR(static_cast<double>(edited.counts().live), 90 * 1.5, 1);
  EXPECT_LE(edited.counts().born, 90 * 11);
  expect_counts_add_up(edited.world);
}

TEST(Reload, ParticlesThatNeverDieAreNotPassedOver) {
  Playback edited(emitter(kSpray));
  edited.wait(100, 1);
  ASSERT_TRUE(edited.world.reload(
      edited.effect, bytecode(emitter(R"(<Burst count="7"/><KillIf test="position.y > 1"/>)"))));
  EXPECT_EQ(edited.counts().live, 7);
  EXPECT_NEAR(*edited.world.time(edited.instance), 100, 1e-6);
}

TEST(Reload, KeepsTheParamsThatWereSetAndTakesNewDefaultsForTheRest) {
  Playback playback(
      marker(R"(<Param name="a" value="1"/><Param name="b" value="2"/><Param name="c" value="3"/>
      <Param name="d" value="0"/>)",
             "vec3(a, b, c + d)"));
  playback.world.set(playback.instance, "a", 1);  // its default, but the game has chosen it
  playback.world.set(playback.instance, "c", 30);
  playback.world.set(playback.instance, "d", 9);
  playback.wait(0.1);

  ASSERT_TRUE(playback.world.reload(
      playback.effect, bytecode(marker(
                           R"(<Param name="d" value="0 0 100"/><Param name="c" value="0" max="20"/>
         <Param name="b" value="5"/><Param name="a" value="7"/>)",
                           "vec3(a, b, c) + d"))));
  EXPECT_WITHIN(position(playback.only()), glm::dvec3(1, 5, 20 + 100), 1e-6);
}

TEST(Reload, KeepsWorldPointsAndAttachPointsByName) {
  Playback playback(marker(R"(<Param name="gone" value="0 0 0"/><Param name="aim" value="0 0 0"/>
      <AttachPoint name="hand"/>)",
                           "aim + gone + hand"));
  World& world = playback.world;
  ASSERT_TRUE(world.set_point(playback.instance, "gone", {0, 0, 0}));
  ASSERT_TRUE(world.set_point(playback.instance, "aim", {4, 0, 0}));
  ASSERT_TRUE(world.attach(playback.instance, "hand", {{0, 2, 0}}));
  playback.wait(0.1);

  ASSERT_TRUE(world.reload(
      playback.effect,
      bytecode(marker(
          R"(<Param name="aim" value="0 0 0"/><AttachPoint name="foot" position="0 0 1"/><AttachPoint name="hand"/>)",
          "aim + hand + foot"))));
  EXPECT_WITHIN(position(playback.only()), glm::dvec3(4, 2, 1), 1e-6);
  world.kill(playback.instance);
  EXPECT_EQ(world.stats().memory_used, 0);
}

TEST(Reload, AStoppedInstanceStaysStoppedAndFinishes) {
  Playback playback(emitter(kSpray));
  playback.wait(1).world.stop(playback.instance);
  playback.wait(0.25);
  ASSERT_TRUE(playback.world.reload(playback.effect, bytecode(emitter(kFalling))));
  EXPECT_EQ(playback.counts().born, 90);
  EXPECT_FALSE(playback.wait(1.5).world.alive(playback.instance));
}

TEST(Reload, OneThatWasStoppedLateStaysStoppedWhenOnlyTenMinutesAreReplayed) {
  const std::vector<std::byte> lasting =
      bytecode(emitter(R"(<Spawn rate="1"/><KillAge age="5000"/>)"));
  Playback playback(lasting);
  playback.wait(1000, 1).world.stop(playback.instance);
  playback.wait(2, 1);
  ASSERT_TRUE(playback.world.reload(playback.effect, lasting));
  EXPECT_EQ(playback.wait(10, 1).counts().born, 598);
}

TEST(Reload, ALoopWithNoDurationIsInTheSameRound) {
  const std::vector<std::byte> flash = bytecode(emitter(R"(<Burst count="1"/><KillAge age="1"/>)"));
  Playback playback(flash, kWholeSteps, {.loop = true});
  playback.wait(12.5);
  ASSERT_TRUE(playback.world.reload(playback.effect, flash));
  EXPECT_NEAR(playback.only().age, 0.5, 1e-3);
}

TEST(Reload, OneThatHasCeasedToLoopEndsItsLastRound) {
  const std::vector<std::byte> pulses = bytecode(
      R"(<Effect duration="1" loop="true"><Emitter><Burst count="1"/><KillAge age="0.9"/></Emitter></Effect>)");
  Playback playback(pulses);
  playback.wait(5.5).world.set_looping(playback.instance, false);
  ASSERT_TRUE(playback.world.reload(playback.effect, pulses));
  EXPECT_NEAR(playback.only().age, 0.5, 1e-3);
  EXPECT_FALSE(playback.wait(1).world.alive(playback.instance));
}

TEST(Reload, LoopAndPrewarmFollowTheFileUnlessTheGameHasStatedThem) {
  const auto effect = [](const char* settings) {
    return bytecode(
        fmt::format("<Effect duration='1' {}><Emitter>{}</Emitter></Effect>", settings, kSpray));
  };
  Playback playback(effect(""));
  World& world = playback.world;
  const InstanceId stated = world.play(playback.effect, {.loop = false, .prewarm = 0});
  playback.wait(0.5);
  ASSERT_TRUE(world.reload(playback.effect, effect("loop='true' prewarm='3'")));
  EXPECT_NEAR(*world.time(playback.instance), 3.5, 1e-6);
  EXPECT_NEAR(*world.time(stated), 0.5, 1e-6);
  playback.wait(3);
  EXPECT_TRUE(world.alive(playback.instance));
  EXPECT_FALSE(world.alive(stated));
}

TEST(Reload, LeavesOtherEffectsAloneAndKeepsTheOrderOfPlay) {
  Playback playback(emitter(kSpray));
  World& world = playback.world;
  const EffectId other = *world.load(bytecode(emitter(kFalling)));
  const std::vector played = {playback.instance, world.play(other), world.play(playback.effect)};
  playback.wait(1);
  const std::uint64_t before = world.state_hash();
  const InstanceId unstarted = world.play(playback.effect);

  ASSERT_TRUE(world.reload(playback.effect, bytecode(emitter(kSpray))));
  EXPECT_EQ(world.state_hash(), before);
  EXPECT_EQ(*world.time(unstarted), 0);
  std::vector<InstanceId> order;
  world.for_each_particle([&](InstanceId instance, std::uint32_t, const Particle&) {
    if (order.empty() || order.back() != instance) order.push_back(instance);
  });
  EXPECT_EQ(order, played);
}

TEST(Reload, BadBytesAndARefusingAllocatorChangeNothing) {
  Ledger ledger;
  Playback playback(emitter(kSpray), {.allocator = ledger.allocator()});
  const std::uint64_t before = playback.wait(1).world.state_hash();
  std::vector<std::byte> bytes = bytecode(emitter(kFalling));
  EXPECT_EQ(playback.world.reload(playback.effect, std::span(bytes).first(40)).error().code,
            ErrorCode::BadBytecode);
  EXPECT_EQ(playback.world.reload({}, bytes).error().code, ErrorCode::StaleHandle);
  ledger.grants_left = 2;
  EXPECT_EQ(playback.world.reload(playback.effect, bytes).error().code, ErrorCode::OutOfMemory);
  EXPECT_EQ(playback.world.state_hash(), before);
}

TEST(Reload, PutsRightAnEffectThatHasFilledThePools) {
  Playback playback(emitter(R"(<Spawn rate="1e7"/><KillAge age="9"/>)"),
                    {.memory_limit = 256 << 10});
  ASSERT_GT(playback.wait(0.5).counts().dropped, 0);
  ASSERT_TRUE(playback.world.reload(playback.effect, bytecode(emitter(kFalling))));
  EXPECT_EQ(playback.counts().live, 45);
}

TEST(Reload, WithNoRoomForTheNewVersionTheOldPlaysOn) {
  std::string many = "<Effect>";
  for (int index = 0; index < 200; ++index)
    many += fmt::format(R"(<Emitter name="e{}">{}</Emitter>)", index, kFalling);
  Playback playback(emitter(kSpray), {.memory_limit = 100 << 10});
  const std::uint64_t before = playback.wait(1).world.state_hash();
  EXPECT_EQ(playback.world.reload(playback.effect, bytecode(many + "</Effect>")).error().code,
            ErrorCode::OutOfMemory);
  EXPECT_EQ(playback.world.state_hash(), before);
  playback.world.kill(playback.instance);
  EXPECT_EQ(playback.world.stats().memory_used, 0);
}

TEST(HiddenEmitters, AreSimulatedButNotDrawnAndStayHiddenByName) {
  const auto pair = [](const char* first, const char* second) {
    return bytecode(fmt::format("<Effect>{}{}</Effect>", first, second));
  };
  const char* three =
      R"(<Emitter name="three"><Burst count="3"/><KillAge age="9"/><Billboard/><Light/></Emitter>)";
  const char* five = R"(<Emitter name="five"><Burst count="5"/><KillAge age="9"/></Emitter>)";
  Playback playback(pair(three, five));
  World& world = playback.wait(0.1).world;
  ASSERT_TRUE(world.hide_emitter(playback.effect, 0));
  EXPECT_FALSE(world.hide_emitter(playback.effect, 2));
  EXPECT_EQ(Drawn(world).quads.size(), 5);
  EXPECT_TRUE(Drawn(world).frame().lights().empty());
  EXPECT_EQ(world.stats().particles.live, 8);

  ASSERT_TRUE(world.reload(playback.effect, pair(five, three)));
  EXPECT_EQ(Drawn(world).quads.size(), 5);
  world.hide_emitter(playback.effect, 1, false);
  EXPECT_EQ(Drawn(world).quads.size(), 8);
}

}  // namespace
}  // namespace mote::test::reload_tests
