// Level of detail, the particle budget, priorities, and what the world says of them.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/drawn.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::budgets_tests {
namespace {

const std::string kDust = emitter("<Spawn rate='10000'/><KillAge age='10'/>");
const std::string kBlast = emitter("<Burst count='3000'/><KillAge age='1'/>");

std::uint64_t live_of(World& world, InstanceId instance) {
  std::uint64_t live = 0;
  world.for_each_particle(
      [&](InstanceId owner, std::uint32_t, const Particle&) { live += owner == instance ? 1 : 0; });
  return live;
}

TEST(Detail, BirthsFallWithDistanceButALoneFlashStays) {
  const std::string xml =
      "<Effect><Emitter><Spawn rate='1000'/></Emitter><Emitter><Burst "
      "count='400'/></Emitter><Emitter><Burst count='1'/></Emitter></Effect>";
  for (const auto& [away, share] :
       {std::pair(10.0, 1.0), std::pair(80.0, 0.25), std::pair(120.0, 0.0)}) {
    Playback far(xml, {}, {.detail = {20, 100}});
    look_from(far.world, {0, 0, away}, {});
    far.wait(0.5);
    EXPECT_EQ(far.counts(0).born, 500 * share);
    EXPECT_EQ(far.counts(1).born, 400 * share);
    EXPECT_EQ(far.counts(2).born, share > 0 ? 1 : 0);
  }
}

TEST(Detail, AFileCanReadTheViewDistance) {
  Playback far(emitter("<Spawn rate='3000 / viewDistance'/><InitSize size='viewDistance / 10'/>"),
               {.axes = {.units_per_meter = 100}});
  look_from(far.world, {0, 0, 3000}, {});
  EXPECT_EQ(far.wait(0.5).counts().born, 50);
  EXPECT_FLOAT_EQ(far.particles()[0].size, 300);
}

TEST(Budget, DistantDustYieldsToThePlayersExplosion) {
  for (const bool by_priority : {true, false}) {
    Playback dust(kDust, {.max_particles = 5000}, {.position = {0, 0, by_priority ? 0 : -100}});
    World& world = dust.world;
    look_from(world, {0, 0, 5}, {});
    EXPECT_EQ(dust.wait(1).counts().live, 5000);
    const EffectId blast = *world.load(bytecode(kBlast));
    world.play(blast, {.priority = by_priority ? 1 : 0});
    dust.wait(0.5);
    EXPECT_EQ(world.effect_info(blast)->counts.live, 3000);
    const ParticleCounts counts = dust.counts();
    EXPECT_EQ(counts.live, 2000);
    EXPECT_EQ(counts.evicted, 3000);
    EXPECT_EQ(counts.born, counts.live + counts.died);
    EXPECT_EQ(counts.born + counts.dropped, 15000);
    EXPECT_EQ(counts.lost_to(DropCause::Budget), 13000);
    EXPECT_NEAR(dust.particles()[0].age, 1.2, 1e-3);  // the oldest went
  }
  EXPECT_EQ(setting_to_raise(DropCause::Budget), "WorldSettings::max_particles");
}

TEST(Budget, EqualsTakeNothingFromEachOther) {
  Playback dust(kDust, {.max_particles = 5000});
  const InstanceId late = dust.wait(1).world.play(dust.effect);
  EXPECT_EQ(live_of(dust.wait(1).world, late), 0);
  EXPECT_EQ(dust.counts().evicted, 0);
}

TEST(Budget, PriorityHoldsWhenMemoryRunsOutToo) {
  Playback dust(kDust, {.memory_limit = 256 << 10});
  World& world = dust.wait(3).world;
  while (world.play(dust.effect)) {
  }
  const WorldStats full = world.stats();
  EXPECT_GT(full.pools[3].refused, 0);
  EXPECT_EQ(full.particles.lost_to(DropCause::Memory), full.particles.dropped);

  const InstanceId blast = world.play(*world.load(bytecode(kBlast)), {.priority = 1});
  EXPECT_EQ(live_of(dust.wait(0.5).world, blast), 3000);
  EXPECT_LE(world.stats().memory_peak, 256 << 10);
}

TEST(Visibility, SaysWhyAnInstanceIsNotSeen) {
  const View ahead = {Camera::look_at({0, 0, 10}, {}, {})};
  const auto after_a_while = [&](const std::string& xml, const WorldSettings& settings = {},
                                 const PlayOptions& options = {}) {
    Playback playback(xml, settings, options);
    EXPECT_EQ(playback.world.visibility(playback.instance, ahead), Visibility::NotStarted);
    playback.world.set_views(std::array{ahead});
    return playback.wait(2).world.visibility(playback.instance, ahead);
  };
  EXPECT_EQ(after_a_while(kDust), Visibility::Visible);
  EXPECT_EQ(after_a_while(kBlast), Visibility::Finished);
  EXPECT_EQ(after_a_while(kDust, {}, {.position = {0, 0, 20}}), Visibility::Culled);
  EXPECT_EQ(after_a_while(kDust, {.sleep = {.beyond = 5}}), Visibility::Asleep);
  EXPECT_EQ(after_a_while(kDust, {}, {.detail = {1, 2}}), Visibility::TooFar);
  EXPECT_EQ(after_a_while(kDust, {.max_particles = 0}), Visibility::OverBudget);
  EXPECT_EQ(after_a_while(kDust, {.memory_limit = 17000}), Visibility::OutOfMemory);
  EXPECT_EQ(after_a_while(emitter("<Burst count='1' time='5'/>")), Visibility::NoParticles);
  EXPECT_EQ(after_a_while("<Effect><Emitter visible='false'/></Effect>"), Visibility::DrawsNothing);

  Playback indoors(kDust, {}, {.position = {5, 1, 0}, .radius = 1});
  set_corridor(indoors.world, 2);
  see_rooms(indoors.wait(0.1).world, {1});
  EXPECT_EQ(indoors.wait(0.1).world.visibility(indoors.instance, ahead), Visibility::InHiddenRoom);
}

}  // namespace
}  // namespace mote::test::budgets_tests
