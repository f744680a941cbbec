// Saving and restoring a world.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstring>

#include "tests/support/drawn.hpp"
#include "tests/support/heap.hpp"
#include "tests/support/scenery.hpp"
#include "tests/support/sealing.hpp"

namespace mote::test::snapshot_tests {
namespace {

const std::string kGrenade =
    R"(<Effect duration='0.7' loop='true'><Param name='aim' value='0 2 0'/><AttachPoint name='fuse' position='0 1 0'/>
  <Emitter attach='fuse'><Spawn rate='300'/><Burst count='40' time='0.1'/><InitVelocity speed='2 .. 6' spread='80' inherit='1'/><InitRotation spin='-90 .. 90'/>
    <ForceField force='vec3(randStep(-1, 1), -9.8, 0)'/><CollideWorld radius='0.02'/><KillAge age='1 .. 2'/><Emit on='collide' emitter='smoke' count='0.3'/></Emitter>
  <Emitter name='smoke'><AttractPoint point='aim' magnitude='2'/><Turbulence magnitude='2'/><KillAge age='1'/><Trail segments='2'/></Emitter></Effect>)";

// A world in which every feature is at work, and whose inputs depend only on the frame's number.
struct Game {
  explicit Game(WorldSettings settings) : world(settings) {
    effect = *world.load(bytecode(kGrenade));
    Triangles floor;
    add_square(floor, {15, 0.1, 0}, {0, 1, 0}, 20, 8);
    EXPECT_TRUE(world.add_mesh({floor}));
    set_corridor(world, 3);
  }

  void run(int frames) {
    for (; frames > 0; --frames, ++state.frame) {
      const int frame = state.frame;
      InstanceId& instance = state.instances[frame % state.instances.size()];
      if (frame % 7 == 0) world.kill(instance);
      if (frame % 11 == 0) world.stop(instance);
      if (!world.alive(instance))
        instance = world.play(
            effect,
            {.position = {2 + frame % 25, 1, 0}, .priority = frame % 3, .report_hits = true});
      world.move(instance, {2 + frame % 25, 1, 0.5},
                 glm::angleAxis(0.01F * static_cast<float>(frame), glm::vec3(0, 0, 1)));
      if (frame % 5 == 0) world.set_point(instance, "aim", {15, 2, 0});
      if (frame % 13 == 0) world.set_time_scale(instance, 0.5F);
      if (frame % 9 == 0) see_rooms(world, {static_cast<RoomId>(frame / 9 % 3), 1});
      if (frame % 20 == 3)
        state.ball = *world.add_collider(
            {.shape = ColliderShape::Sphere, .transform = {{12, 0, 0}}, .radius = 1});
      if (frame % 20 == 19) world.remove(state.ball);
      world.move(state.ball, {{12 + 0.1 * (frame % 20), 0, 0}});
      world.update(frame % 2 == 0 ? 0.011 : 0.023);
      state.hits += world.hits().size();
    }
  }

  [[nodiscard]] auto outcome() {
    const WorldStats stats = world.stats();
    return std::tuple(world.state_hash(), state.hits, stats.particles.live, stats.particles.born,
                      stats.particles.dropped, stats.memory_used, *world.particles_in(1));
  }

  World world;
  EffectId effect;
  struct {
    int frame = 0;
    std::array<InstanceId, 6> instances;
    ColliderId ball;
    std::size_t hits = 0;
  } state;
};

TEST(Snapshot, RestoringAndSteppingGivesTheSameOnEveryInstructionSet) {
  for (WorldSettings settings :
       {WorldSettings{}, WorldSettings{.memory_limit = 100 << 10},
        WorldSettings{.grow_on_demand = true, .tick = 1.0 / 60, .max_particles = 400}}) {
    Game original(settings);
    for (int round = 0; round < 6; ++round) {
      original.run(23);
      const std::vector<std::byte> bytes = snapshot_of(original.world);
      const auto saved_state = original.state;
      const auto at_save = original.outcome();
      original.run(8);
      const auto expected = original.outcome();
      ASSERT_GT(original.world.stats().particles.live, 0);
      const auto check = [&](Game& game) {
        ASSERT_TRUE(game.world.restore(bytes));
        game.state = saved_state;
        EXPECT_EQ(game.outcome(), at_save);
        game.run(8);
        EXPECT_EQ(game.outcome(), expected) << isa_name(game.world.isa());
      };
      check(original);
      for (const Isa isa : available_isas()) {
        settings.isa = isa;
        Game fresh(settings);
        check(fresh);
      }
    }
    const WorldStats stats = original.world.stats();
    EXPECT_EQ(stats.particles.dropped != 0,
              settings.memory_limit < 1 << 20 || settings.max_particles != kNoLimit);
    ASSERT_TRUE(original.world.unload(original.effect));
    EXPECT_EQ(original.world.stats().memory_used, 0);
  }
}

TEST(Snapshot, OfAnInstanceThatIsAbsurdlyFarOutRestores) {
  Playback playback(emitter("<Spawn rate='60'/>", "<AttachPoint name='hand' position='3e38 0 0'/>"),
                    {.axes = {.units_per_meter = 1e-6}}, {.position = {9e17, 0, 0}, .scale = 1e4});
  playback.world.shift_origin({9e17, 0, 0});
  const std::vector<std::byte> bytes = snapshot_of(playback.wait(0.1).world);
  const Status restored = playback.world.restore(bytes);
  EXPECT_TRUE(restored) << restored.error().message;
}

TEST(Snapshot, TakesNoMemoryFromTheHeap) {
  Game game({});
  game.run(30);
  std::vector<std::byte> bytes(game.world.snapshot_bytes());
  const std::size_t allocations = heap_allocations();
  EXPECT_EQ(*game.world.save(bytes), bytes.size());
  EXPECT_TRUE(game.world.restore(bytes));
  EXPECT_EQ(heap_allocations(), allocations);
  EXPECT_FALSE(game.world.save(std::span(bytes).first(bytes.size() - 1)));
}

struct Damage : testing::Test {
  Damage() {
    // With these there is a crowd, so the first of the game's own have pages, and the rest share.
    for (int extra = 0; extra < 3; ++extra) game.world.play(game.effect, {.position = {3, 1, 0}});
    game.run(4);
    bytes = snapshot_of(game.world);
    game.run(3);
    before = snapshot_of(game.world);
  }

  Game game{{.memory_limit = 1 << 20}};
  std::vector<std::byte> bytes;
  std::vector<std::byte> before;
};

TEST_F(Damage, EveryChangedByteAndTruncationIsRefusedAndChangesNothing) {
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] ^= std::byte{0x80};
    ASSERT_FALSE(game.world.restore(bytes)) << at;
    bytes[at] ^= std::byte{0x80};
    ASSERT_EQ(game.world.restore(std::span(bytes).first(at)).error().code, ErrorCode::BadSnapshot)
        << at;
  }
  bytes[4] = std::byte{3};
  EXPECT_EQ(game.world.restore(bytes).error().code, ErrorCode::NewerVersion);
  EXPECT_EQ(snapshot_of(game.world), before);
}

TEST_F(Damage, BehindAGoodChecksumIsRefusedWholeOrRuns) {
  std::size_t refused = 0;
  for (std::size_t at = 24; at < bytes.size(); ++at) {
    std::vector<std::byte> damaged = bytes;
    damaged[at] ^= at % 2 == 0 ? std::byte{0x01} : std::byte{0x7F};
    seal_snapshot(damaged);
    if (game.world.restore(damaged)) {
      ASSERT_TRUE(game.world.update(0.02));
      ASSERT_TRUE(game.world.restore(before));
    } else {
      ++refused;
    }
    ASSERT_TRUE(snapshot_of(game.world) == before) << at;
  }
  EXPECT_GT(refused, 100);
}

TEST_F(Damage, AnotherWorldsIsRefused) {
  const auto refuses = [&](Game& other) {
    const std::vector<std::byte> own = snapshot_of(other.world);
    EXPECT_EQ(other.world.restore(bytes).error().code, ErrorCode::Mismatch);
    EXPECT_EQ(snapshot_of(other.world), own);
  };
  Game larger({.memory_limit = 2 << 20});
  refuses(larger);
  for (int change = 0; change < 3; ++change) {
    Game other({.memory_limit = 1 << 20});
    other.run(2);
    if (change == 0) set_corridor(other.world, 4);
    if (change == 1) other.world.remove(ColliderId{0, 1});
    if (change == 2) {
      other.world.unload(other.effect);
      ASSERT_TRUE(other.world.load(bytecode(emitter(""))));
    }
    refuses(other);
  }
}

TEST(Snapshot, MatchesEffectsByContentAndNeedsOnlyThoseThatPlay) {
  const std::vector<std::byte> jet = bytecode(emitter("<InitVelocity speed='1'/>"));
  const std::vector<std::byte> puff = bytecode(emitter("<Spawn rate='40'/><InitSphere/>"));
  World saver;
  const EffectId unused = *saver.load(bytecode(emitter("<Burst count='7'/>")));
  const std::array playing = {*saver.load(jet), *saver.load(puff)};
  const InstanceId gone = saver.play(unused);
  for (int each = 0; each < 20; ++each) saver.play(playing[each % 2]);
  saver.update(0.2);
  saver.kill(gone);
  const std::vector<std::byte> snapshot = snapshot_of(saver);

  World other;
  const EffectId other_puff = *other.load(puff);
  ASSERT_TRUE(other.load(jet) && other.restore(snapshot));
  ASSERT_TRUE(saver.unload(unused) && saver.restore(snapshot));
  for (World* world : {&saver, &other}) {
    world->update(0.2);
    EXPECT_EQ(world->stats().particles.born, 7 + 10 * (4 + 16));
  }
  EXPECT_EQ(other.state_hash(), saver.state_hash());
  EXPECT_EQ(other.effect_info(other_puff)->counts.live, 10 * 16);
}

TEST(Snapshot, ARefusalNamesTheEffectOrTheSetting) {
  const auto torch = [](const std::string& ops) {
    return bytecode("<Effect name='torch'><Emitter>" + ops + "</Emitter></Effect>");
  };
  const std::vector<std::byte> snapshot = snapshot_of(Playback(torch(""), {}).wait(1).world);
  World world({.log = kNoLog});
  EXPECT_STREQ(world.restore(snapshot).error().message,
               "the snapshot needs the effect 'torch', which is not loaded");
  ASSERT_TRUE(world.load(torch("<InitSphere/>")));
  EXPECT_STREQ(world.restore(snapshot).error().message,
               "the snapshot needs the effect 'torch' as it was; the one that is loaded differs");
  EXPECT_STREQ(World({.log = kNoLog, .tick = 0.02}).restore(snapshot).error().message,
               "the snapshot is of a world with another tick");
  EXPECT_STREQ(World({.seed = 3, .log = kNoLog}).restore(snapshot).error().message,
               "the snapshot is of a world with another seed");
}

}  // namespace
}  // namespace mote::test::snapshot_tests
