// The same particles and frames from any number of threads.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "mote/thread_pool.hpp"
#include "tests/support/drawn.hpp"
#include "tests/support/heap.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::threads_tests {
namespace {

const std::string kShells = R"(<Effect><Param name='size' value='1'/>
  <Emitter name='shell'><Spawn rate='30'/><InitVelocity speed='6' spread='40'/><ForceField force='0 -9.8 0'/><KillAge age='0.2 .. 0.4'/><Trail/>
    <Emit on='alive' emitter='smoke' rate='40 * size'/><Emit on='death' emitter='star' count='3 * size * size'/></Emitter>
  <Emitter name='smoke'><InitVelocity velocity='-1 .. 1'/><KillAge age='0.3 .. 1'/></Emitter>
  <Emitter name='star'><InitVelocity speed='1 .. 5' spread='180'/><ForceField force='0 -9.8 0'/><CollideWorld/><KillAge age='0.2 .. 0.9'/>
    <Emit on='collide' emitter='smoke' count='0.1'/><Billboard blend='additive' order='newestFirst'/></Emitter></Effect>)";
// More than are sorted on one thread.
const std::string kMist = emitter(
    "<Spawn rate='160000'/><InitOBB size='8 1 4'/><KillAge age='0.3 .. 0.6'/><AlphaAge alpha='0: "
    "1; "
    "1: 0'/>");

// A job system that is as unhelpful as it may be: each job on a new thread, the last first.
void backwards(void* /*user*/, std::uint32_t count, void (*job)(void*, std::uint32_t),
               void* context) {
  while (count != 0) std::thread(job, context, --count).join();
}

std::vector<std::uint64_t> history(WorldSettings settings, const JobSystem& jobs, bool indoors) {
  settings.jobs = jobs;
  World world(settings);
  if (indoors) set_corridor(world, 3);
  EXPECT_TRUE(world.add_collider({.transform = {{0, 0.5, 0}}}));
  const EffectId shells = *world.load(bytecode(kShells));
  world.play(*world.load(bytecode(kMist)), {.position = {9, 2, 0}, .priority = -1});
  for (int i = 0; i < 60; ++i)
    world.set(world.play(shells, {.position = {5 + 0.25 * i, 1, 0}, .report_hits = i % 2 == 0}),
              "size", i == 30 ? 25.0F : 1.0F);

  std::vector<std::uint64_t> seen;
  for (int frame = 0; frame < 24; ++frame) {
    world.update(0.04);
    const WorldStats stats = world.stats();
    const ParticleCounts& counts = stats.particles;
    seen.insert(seen.end(),
                {counts.live, counts.born, counts.dropped, counts.evicted, counts.roomless,
                 stats.memory_used, stats.advanced, world.hits().size(), stats.hits_dropped});
  }
  seen.push_back(world.state_hash());
  for (const Hit& hit : world.hits()) seen.push_back(std::bit_cast<std::uint64_t>(hit.position.x));
  for (const glm::dvec3& corner :
       Drawn(world, Camera::look_at({12, 4, 20}, {12, 1, 0}, {})).corners)
    seen.push_back(std::bit_cast<std::uint64_t>(corner.x + corner.y + corner.z));
  const std::vector<std::byte> snapshot = snapshot_of(world);
  seen.push_back(std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(snapshot.data()), snapshot.size()}));
  EXPECT_EQ(world.stats().particles.dropped != 0, settings.memory_limit < 64 << 20 ||
                                                      settings.birth_log_bytes != 0 ||
                                                      settings.max_particles != kNoLimit);
  return seen;
}

TEST(Threads, GiveTheSameParticlesAndFramesAlsoWhenAnythingRunsOut) {
  const ThreadPool two(2);
  const ThreadPool five(5);
  for (const WorldSettings& settings : {WorldSettings{}, WorldSettings{.memory_limit = 2 << 20},
                                        WorldSettings{.birth_log_bytes = 12 << 10},
                                        WorldSettings{.tick = 0.03, .max_particles = 50'000}}) {
    for (const bool indoors : {false, true}) {
      const std::vector<std::uint64_t> expected = history(settings, {}, indoors);
      for (const JobSystem& jobs : {two.jobs(), five.jobs(), JobSystem{backwards, nullptr, 3}}) {
        EXPECT_TRUE(history(settings, jobs, indoors) == expected)
            << jobs.threads << " threads, " << (indoors ? "indoors" : "outdoors");
      }
    }
  }
}

TEST(Threads, UpdateSortAndFillAreAllShared) {
  int calls = 0;
  const auto count_calls = [](void* user, std::uint32_t count, void (*job)(void*, std::uint32_t),
                              void* context) {
    ++*static_cast<int*>(user);
    for (std::uint32_t index = 0; index < count; ++index) job(context, index);
  };
  Playback mist(kMist, {.jobs = {count_calls, &calls, 4}});
  mist.run(1);
  calls = 0;
  mist.run(1.0 / 60);
  EXPECT_EQ(std::exchange(calls, 0), 2);  // the living, and the newborn
  tools::GrowingFrame frame;
  frame.build(mist.world, flat_view());
  calls = 0;
  frame.build(mist.world, flat_view());
  EXPECT_GE(calls, 1 + 2 + 1);  // the fill, each pass of the sort twice, and the gather
}

TEST(Threads, ThePoolRunsEachJobOnceAndDoesNotAllocate) {
  const ThreadPool pool(4);
  const JobSystem jobs = pool.jobs();
  std::array<std::atomic<int>, 4> runs{};
  const std::size_t allocations = heap_allocations();
  for (std::uint32_t round = 0; round < 400; ++round) {
    jobs.parallel_for(
        jobs.user, 1 + round % 4,
        [](void* counts, std::uint32_t index) { ++static_cast<std::atomic<int>*>(counts)[index]; },
        runs.data());
  }
  EXPECT_EQ(heap_allocations(), allocations);
  for (int index = 0; index < 4; ++index) EXPECT_EQ(runs[index], 400 - 100 * index);
  EXPECT_FALSE(World({.jobs = {nullptr, nullptr, 2}}).status());
}

}  // namespace
}  // namespace mote::test::threads_tests
