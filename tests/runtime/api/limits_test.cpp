// A world's limits from both sides, with the figures that docs/limits.md states.

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/playback.hpp"

namespace mote::test::world_limits_tests {
namespace {

constexpr std::uint64_t kSaturated = std::numeric_limits<std::uint64_t>::max();

bool starts(WorldSettings settings) {
  settings.memory_limit = 1 << 20;
  return static_cast<bool>(World(settings).status());
}

// `accepts` holds at both ends, and just outside neither.
template <class Number, class Accepts>
void expect_range(Number least, Number most, Accepts accepts) {
  EXPECT_TRUE(accepts(least));
  EXPECT_TRUE(accepts(most));
  EXPECT_FALSE(accepts(std::nextafter(least, Number{-1})));
  EXPECT_FALSE(accepts(std::nextafter(most, 2 * most)));
}

TEST(WorldLimits, Settings) {
  expect_range(1e-4, 3600.0, [](double seconds) { return starts({.tick = seconds}); });
  expect_range(1e-4, 3600.0, [](double seconds) { return starts({.longest_step = seconds}); });
  expect_range(1e-4, 3600.0, [](double seconds) { return starts({.longest_update = seconds}); });
  expect_range(1e-6, 1e6,
               [](double units) { return starts({.axes = {.units_per_meter = units}}); });
  WorldSettings settings;
  settings.jobs.parallel_for = [](auto...) {};  // a world that is not updated has no jobs
  settings.jobs.threads = 64;
  EXPECT_TRUE(starts(settings));
  settings.jobs.threads = 65;
  EXPECT_FALSE(starts(settings));
}

TEST(WorldLimits, Instances) {
  Playback playback(emitter(""));
  const auto plays = [&](const PlayOptions& options) {
    return static_cast<bool>(playback.world.play(playback.effect, options));
  };
  expect_range(1e-4F, 1e4F, [&](float scale) { return plays({.scale = scale}); });
  expect_range(0.0F, 600.0F, [&](float seconds) { return plays({.prewarm = seconds}); });
}

TEST(WorldLimits, ViewsRoomsAndPortals) {
  World world({.memory_limit = 1 << 20});
  const Camera camera = Camera::look_at({0, 0, 4}, {0, 0, 0}, {.fov = 60, .aspect = 1});
  EXPECT_TRUE(world.set_views(std::vector(8, camera)));
  EXPECT_FALSE(world.set_views(std::vector(9, camera)));

  const std::array<glm::dvec3, 3> corners = {{{1, 0, 0}, {1, 1, 0}, {1, 0, 1}}};
  const auto takes = [&](int room_count, std::size_t portals) {
    std::vector<Room> rooms;
    for (int x = 0; x < room_count; ++x) rooms.push_back({{x, 0, 0}, {x + 1, 1, 1}});
    return static_cast<bool>(world.set_rooms(rooms, std::vector(portals, Portal{0, 1, corners})));
  };
  EXPECT_TRUE(takes(4096, 65535));
  EXPECT_FALSE(takes(4097, 1));
  EXPECT_FALSE(takes(2, 65536));
}

TEST(WorldLimits, BirthsPastTheLogAreDroppedAndCounted) {
  const auto children = [](int parents) {
    Playback playback(emitter("<Burst count='" + std::to_string(parents) +
                              "'/><Emit on='birth' emitter='c'/></Emitter><Emitter name='c'>"),
                      {.birth_log_bytes = 64 << 10});
    return playback.run(0.1).counts(1);
  };
  // At 80 to 200 bytes each, 300 fit and 1,000 do not.
  EXPECT_EQ(children(300).born, 300U);
  const ParticleCounts counts = children(1000);
  EXPECT_GT(counts.lost_to(DropCause::BirthLog), 0U);
  EXPECT_EQ(counts.born + counts.lost_to(DropCause::BirthLog), 1000U);
}

TEST(WorldLimits, AnyAbsurdSourceStaysWithinTheCapAndEveryTotalSaturates) {
  constexpr std::uint64_t kCap = 1 << 20;
  for (const char* ops :
       {"<Spawn rate='1e30'/><Spawn rate='3e38'/>", "<Spawn rate='1e30' per='meter'/>",
        "<Burst count='1e30' cycles='1e30' interval='0'/>",
        "<Burst count='1e30' cycles='forever' interval='0.001'/>",
        "<Burst count='9'/><Emit on='birth' emitter='e' count='1e30' maxDepth='64'/>",
        "<Burst count='9'/><Emit on='alive' emitter='e' rate='1e30' maxDepth='64'/>"}) {
    SCOPED_TRACE(ops);
    Playback playback(emitter(std::string(ops) + "</Emitter><Emitter><Burst count='5'/>"),
                      {.memory_limit = kCap});
    playback.instance_velocity = {1, 0, 0};
    playback.run(0.1);
    const WorldStats stats = playback.world.stats();
    EXPECT_EQ(stats.particles.dropped, kSaturated);
    EXPECT_EQ(stats.particles.born, stats.particles.live + stats.particles.died);
    EXPECT_GT(stats.particles.born, 1000U);
    EXPECT_LE(stats.memory_peak, kCap);
  }
}

// Every particle that is born or advanced takes at least the 4 bytes of its age.
TEST(WorldLimits, APrewarmOrAReloadOfAnAbsurdEffectKeepsToItsBudgetOfWork) {
  constexpr std::uint64_t kCap = 1 << 20;
  constexpr std::uint64_t kMostWork = 100'000'000 + 80 * (2 * kCap / 4);
  const std::vector<std::byte> absurd =
      bytecode("<Effect prewarm='600'><Emitter><Spawn rate='1e30'/></Emitter></Effect>");
  const auto work = [](const World& world) {
    return world.stats().advanced + world.stats().particles.born;
  };
  Playback prewarmed(absurd, {.memory_limit = kCap});
  prewarmed.start();
  EXPECT_LE(work(prewarmed.world), kMostWork);
  EXPECT_NEAR(*prewarmed.world.time(prewarmed.instance), 600, 1e-9);

  Playback reloaded(emitter("<Spawn rate='1'/>"), {.memory_limit = kCap}, {.prewarm = 0});
  reloaded.run(50, 10);
  ASSERT_TRUE(reloaded.world.reload(reloaded.effect, absurd));
  EXPECT_LE(work(reloaded.world), kMostWork);
  EXPECT_NEAR(*reloaded.world.time(reloaded.instance), 50, 1e-9);
}

// Step by step, this would be 18,000 steps of 20,000 particles.
TEST(WorldLimits, ALongPrewarmOfALargeEffectEndsInItsSteadyState) {
  Playback playback(emitter("<Spawn rate='20000'/><InitVelocity speed='2'/><KillAge age='1'/>"), {},
                    {.prewarm = 600});
  const std::vector<Particle> particles = playback.start().particles();
  EXPECT_LE(playback.world.stats().advanced, 100'000'000U);
  EXPECT_EQ(playback.counts().dropped, 0U);
  EXPECT_NEAR(static_cast<double>(particles.size()), 20'000, 1);
  EXPECT_NEAR(particles.front().position[1], 2, 1e-3);
  EXPECT_NEAR(particles[10'000].position[1], 1, 1e-3);
}

}  // namespace
}  // namespace mote::test::world_limits_tests
