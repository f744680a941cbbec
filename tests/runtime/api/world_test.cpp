// The World's handles, arguments and memory.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "tests/support/heap.hpp"
#include "tests/support/playback.hpp"

namespace mote::test::world_tests {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
const std::string kBurst = emitter("<Burst count='25'/>", "<Param name='p' value='1'/>");

TEST(World, LoadPlayAndUpdateInOneFrameShowsABurst) {
  EXPECT_EQ(Playback(kBurst).run(1.0 / 60).particles().size(), 25U);
  EXPECT_EQ(Playback(kBurst).start().particles().size(), 25U);
}

TEST(World, AHundredPlaysInOneFrameGiveAHundredBurstsWhereTheyWerePlayed) {
  Playback playback(kBurst);
  for (int i = 1; i < 100; ++i)
    playback.world.play(playback.effect, {.position = {1e9 * i + 0.5, 0, 0}});
  const std::vector<Particle> particles = playback.run(1.0 / 60).particles();
  ASSERT_EQ(particles.size(), 2500U);
  EXPECT_EQ(particles.back().position[0], 99e9 + 0.5);
}

TEST(World, AStaleHandleDoesNothingEvenWhenItsSlotIsReused) {
  Playback playback(kBurst);
  World& world = playback.world;
  const InstanceId old = playback.instance;
  EXPECT_TRUE(world.kill(old));
  const InstanceId fresh = world.play(playback.effect);
  ASSERT_EQ(fresh.index, old.index);
  const std::uint64_t hash = playback.start().world.state_hash();
  for (const InstanceId stale :
       {old, InstanceId(), InstanceId{7777, 1}, InstanceId{old.index, old.generation + 1}}) {
    EXPECT_FALSE(world.alive(stale));
    for (const Status status : {world.stop(stale), world.set(stale, "p", 2.0F),
                                world.move(stale, {1, 1, 1}), world.kill(stale)}) {
      EXPECT_EQ(status.error().code, ErrorCode::StaleHandle);
    }
  }
  EXPECT_TRUE(world.alive(fresh));
  EXPECT_EQ(playback.start().world.state_hash(), hash);
}

TEST(World, UnloadingKillsInstancesAndMakesTheEffectStale) {
  Playback playback(kBurst);
  World& world = playback.start().world;
  EXPECT_TRUE(world.unload(playback.effect));
  EXPECT_TRUE(world.load(bytecode(kBurst)));
  EXPECT_FALSE(world.alive(playback.instance));
  EXPECT_FALSE(world.unload(playback.effect));
  EXPECT_FALSE(world.play(playback.effect));
  EXPECT_EQ(world.last_play_error().code, ErrorCode::StaleHandle);
  EXPECT_EQ(world.stats().particles.died, 25U);
  EXPECT_EQ(world.stats().memory_used, 0U);
}

TEST(World, ABadDtIsRefusedAndChangesNothing) {
  Playback playback(project_effect("effects/sparks.xml"));
  const std::uint64_t hash = playback.run(0.5).world.state_hash();
  for (const double dt : {-0.01, double{kNan}, HUGE_VAL}) {
    EXPECT_EQ(playback.world.update(dt).error().code, ErrorCode::InvalidArgument);
  }
  EXPECT_EQ(playback.world.state_hash(), hash);
}

TEST(World, StopLetsTheLivingFinishAndKillDoesNot) {
  Playback playback(emitter("<Spawn rate='100'/>", "", "duration='0.2' loop='true'"));
  playback.run(0.5).world.stop(playback.instance);
  EXPECT_EQ(playback.run(0.4).counts().live, 50U);
  EXPECT_TRUE(playback.world.alive(playback.instance));
  EXPECT_EQ(playback.run(0.7).counts().born, 50U);
  EXPECT_FALSE(playback.world.alive(playback.instance));

  Playback killed(emitter("<Spawn rate='100'/>"));
  killed.run(0.5).world.kill(killed.instance);
  EXPECT_TRUE(killed.particles().empty());
  EXPECT_EQ(killed.counts().died, 50U);
}

TEST(World, AnInstanceWaitsForALateBurstAndThenEndsByItself) {
  Playback playback(emitter("<Burst count='1' time='2'/>"));
  EXPECT_TRUE(playback.run(2.9).world.alive(playback.instance));
  EXPECT_FALSE(playback.run(0.2).world.alive(playback.instance));
  EXPECT_EQ(playback.world.stats().memory_used, 0U);
}

TEST(World, AParamIsPerInstanceClampedAndTakesEffectAtTheNextUpdate) {
  Playback playback(
      emitter("<Burst count='1'/><InitColor color='tint'/><SizeAge size='on ? 10 * gain : 0'/>",
              "<Param name='gain' value='1' min='0' max='4'/><Param name='tint' "
              "value='#fff'/><Param name='on' value='true'/>"));
  World& world = playback.world;
  world.play(playback.effect);
  EXPECT_TRUE(world.set(playback.instance, "tint", glm::vec4(0.5, 0, 0, 1)));
  playback.start();
  EXPECT_TRUE(world.set(playback.instance, "gain", 99.0F));
  EXPECT_TRUE(world.set(playback.instance, "tint", 0.0F));
  EXPECT_EQ(playback.particles()[0].size, 1);
  const std::vector<Particle> particles = playback.start().particles();
  EXPECT_EQ(particles[0].size, 4);
  EXPECT_EQ(particles[0].color[0], 0.5) << "a birth value keeps what the Param was then";
  EXPECT_EQ(particles[1].size, 1);

  EXPECT_EQ(world.set(playback.instance, "gian", 1.0F).error().code, ErrorCode::UnknownName);
  EXPECT_EQ(world.set(playback.instance, "gain", kNan).error().code, ErrorCode::InvalidArgument);
  EXPECT_EQ(world.set(playback.instance, "gain", glm::vec3(1)).error().code,
            ErrorCode::InvalidArgument);
  EXPECT_EQ(world.move(playback.instance, {kNan, 0, 0}).error().code, ErrorCode::InvalidArgument);
}

TEST(World, AnInstancesOwnSeedMakesItIndependentOfOtherPlays) {
  const auto hash_after = [](int earlier_plays) {
    Playback playback(project_effect("effects/sparks.xml"),
                      {.seed = static_cast<std::uint64_t>(earlier_plays)});
    playback.world.kill(playback.instance);
    for (int i = 0; i < earlier_plays; ++i)
      playback.world.kill(playback.world.play(playback.effect));
    playback.world.play(playback.effect, {.seed = 42});
    return playback.run(0.2).world.state_hash();
  };
  EXPECT_EQ(hash_after(0), hash_after(3));
}

TEST(Memory, PlayUpdateAndBuildNeverTouchTheHeap) {
  World world({.memory_limit = 4 << 20});
  const std::size_t at_start = heap_allocations();
  const std::array effects = {*world.load(project_effect("effects/fireworks.xml")),
                              *world.load(project_effect("effects/flame.xml"))};
  Frame frame;
  std::vector<std::byte> vertices(1 << 20);
  const std::size_t after_load = heap_allocations();
  ASSERT_GT(after_load, at_start) << "the count must see allocations";
  for (int step = 0; step < 120; ++step) {
    const InstanceId instance = world.play(effects[step % 2]);
    world.set(instance, "heat", 2.0F);
    world.update(1.0 / 60);
    world.build({}, {vertices}, frame, {.cull = false});
    if (step % 3 == 0) world.kill(instance);
    if (step % 3 == 1) world.stop(instance);
  }
  EXPECT_EQ(heap_allocations(), after_load);
  EXPECT_GT(world.stats().particles.dropped, 0U)
      << "running out of memory should be among what was tried";
}

TEST(Memory, WhenItRunsOutBirthsAreDroppedAndTheLivingAreUnharmed) {
  const std::string xml =
      emitter("<Spawn rate='60000'/><InitVelocity velocity='-1 .. 1'/><KillAge age='9'/>");
  const std::vector<Particle> unlimited = Playback(xml).run(1).particles();
  for (const std::uint64_t limit : {70'000U, 300'000U, 1U << 20}) {
    for (const bool grow : {false, true}) {
      Ledger ledger;
      Playback playback(xml, {.memory_limit = limit,
                              .grow_on_demand = grow,
                              .birth_log_bytes = 4096,
                              .allocator = ledger.allocator()});
      Ledger empty_ledger;
      const Playback empty(
          xml, {.memory_limit = 0, .birth_log_bytes = 4096, .allocator = empty_ledger.allocator()});
      const std::vector<Particle> living = playback.run(1).particles();
      const ParticleCounts counts = playback.counts();
      EXPECT_EQ(counts.born + counts.dropped, 60000U);
      EXPECT_EQ(counts.live, counts.born);
      EXPECT_GT(counts.live * 28 + 60'000, limit * 9 / 10) << "the memory should be put to use";
      EXPECT_LE(playback.world.stats().memory_peak, limit);
      EXPECT_LE(ledger.bytes - empty_ledger.bytes, limit);
      ASSERT_LT(living.size(), unlimited.size());
      for (std::size_t i = 0; i < living.size(); ++i)
        ASSERT_EQ(living[i].position, unlimited[i].position);
    }
  }
}

TEST(Memory, AnAbsurdRateCostsNoMoreThanTheCapAndSaturates) {
  for (const char* life : {"0", "9"}) {
    Playback playback(emitter(fmt::format("<Spawn rate='1e30'/><KillAge age='{}'/>", life)),
                      {.memory_limit = 1 << 20});
    EXPECT_EQ(playback.run(0.1).counts().dropped, std::numeric_limits<std::uint64_t>::max());
  }
}

TEST(Memory, APlayThatDoesNotFitIsRefusedWithItsCause) {
  Playback playback(kBurst, {.memory_limit = 20'000});
  while (playback.world.play(playback.effect)) {
  }
  EXPECT_EQ(playback.world.stats().instances, 16U);
  EXPECT_EQ(playback.world.stats().plays_refused, 1U);
  EXPECT_EQ(playback.world.last_play_error().code, ErrorCode::OutOfMemory);
}

TEST(Memory, AnAllocatorMayRefuseAtAnyPointAndNothingLeaks) {
  const std::vector<std::byte> bytes = project_effect("effects/sparks.xml");
  bool worked = false;
  for (std::size_t grants = 0; !worked; ++grants) {
    Ledger ledger = {.grants_left = grants};
    {
      World world(
          {.memory_limit = 1 << 20, .grow_on_demand = true, .allocator = ledger.allocator()});
      const Result<EffectId> effect = world.load(bytes);
      EXPECT_EQ(effect.error().code, effect ? ErrorCode::None : ErrorCode::OutOfMemory);
      world.play(*effect);
      world.update(0.1);
      worked = world.stats().particles.live != 0;
    }
    ASSERT_EQ(ledger.bytes, 0U) << grants;
  }
}

}  // namespace
}  // namespace mote::test::world_tests
