// Rooms and portals, and sleep.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/drawn.hpp"
#include "tests/support/heap.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::rooms_tests {
namespace {

// From the middle of a room, at the height of its door, into the next.
const std::string kJet = emitter(
    "<Spawn rate='120'/><InitVelocity velocity='4 0 0'/><InitSize size='0.5'/><KillAge age='3'/>");
const PlayOptions kInFirstRoom = {.position = {5.01, 1, 0}};

Playback in_corridor(const std::string& xml, const WorldSettings& settings = {},
                     std::uint64_t cap = kNoLimit) {
  Playback playback(xml, settings, kInFirstRoom);
  set_corridor(playback.world, 3, cap);
  return playback;
}

std::vector<Particle> by_age(Playback& playback, std::uint32_t index = 0) {
  std::vector<Particle> all = playback.particles(index);
  std::ranges::sort(all, {}, &Particle::age);
  return all;
}

void expect_same_particles(Playback& actual, Playback& reference, std::uint32_t index = 0) {
  const std::vector<Particle> found = by_age(actual, index);
  const std::vector<Particle> expected = by_age(reference, index);
  ASSERT_EQ(found.size(), expected.size());
  ASSERT_FALSE(found.empty());
  for (std::size_t i = 0; i < found.size(); ++i) {
    ASSERT_NEAR(found[i].age, expected[i].age, 1e-4);
    ASSERT_LT(distance(position(found[i]), position(expected[i])), 1e-3);
  }
}

std::size_t drawn_in(World& world, const std::vector<RoomId>& rooms) {
  return Drawn(world, flat_view(), {.rooms = rooms}).quads.size();
}

TEST(Rooms, ParticlesChangeRoomAndAdvanceOnceAFrame) {
  Playback jet = in_corridor(kJet);
  Playback outdoors(kJet, {}, kInFirstRoom);

  const std::vector<RoomId> both = {0, 1};
  ASSERT_TRUE(jet.world.set_views(std::array{View{flat_view(), both}, View{flat_view(), both}}));
  const std::uint64_t live = jet.wait(4).counts().live;
  EXPECT_EQ(jet.wait(1.0 / 60).world.stats().advanced, live);
  expect_same_particles(jet, outdoors.wait(4 + 1.0 / 60));
  EXPECT_EQ(*jet.world.particles_in(0), 150);
  EXPECT_EQ(*jet.world.particles_in(1), 210);
}

TEST(Rooms, AParticleInNoRoomDies) {
  Playback jet =
      in_corridor(emitter("<Spawn rate='120'/><InitVelocity velocity='0 0 5'/><KillAge age='3'/>"));
  EXPECT_NEAR(static_cast<double>(jet.wait(2).counts().live), 120, 1);
  EXPECT_EQ(jet.counts().roomless, 240 - jet.counts().live);
}

TEST(Rooms, WhereRoomsOverlapThePortalDecides) {
  const std::vector<Room> rooms = {{{0, 0, -5}, {14, 10, 5}}, {{6, 0, -5}, {20, 10, 5}}};
  const std::vector<glm::dvec3> door = {{10, 0, -1}, {10, 0, 1}, {10, 3, 1}, {10, 3, -1}};
  for (const auto& [z, room] : {std::pair(0, 1), std::pair(3, 0)}) {
    Playback dart(burst(1, "<InitVelocity velocity='4 0 0'/>"), {}, {.position = {5, 1, z}});
    ASSERT_TRUE(dart.world.set_rooms(rooms, std::array{Portal{0, 1, door}}));
    EXPECT_EQ(*dart.wait(1).world.particles_in(0), 1);
    EXPECT_EQ(*dart.wait(0.75).world.particles_in(static_cast<RoomId>(room)), 1);
    EXPECT_EQ(*dart.wait(1).world.particles_in(1), 1);
  }
}

TEST(Rooms, PlanesCutARoom) {
  const std::vector<glm::dvec4> roof = {{-1, -1, 0, 10}};
  Playback cloud(burst(4000, "<InitOBB center='5 5 5' size='10'/>"));
  ASSERT_TRUE(cloud.world.set_rooms(std::array{Room{{0, 0, 0}, {10, 10, 10}, roof}}, {}));
  for (const Particle& particle : cloud.start().particles())
    ASSERT_LE(particle.position[0] + particle.position[1], 10);
  EXPECT_NEAR(static_cast<double>(cloud.counts().live), 2000, 150);
}

TEST(Rooms, ARoomCapsItsParticles) {
  Playback jet = in_corridor(kJet, {}, 100);
  for (int frame = 0; frame < 400; ++frame) {
    ASSERT_LE(*jet.wait(1.0 / 60).world.particles_in(0), 100);
    ASSERT_LE(*jet.world.particles_in(1), 100);
  }
  EXPECT_GT(jet.counts().evicted, 0);
  EXPECT_EQ(jet.counts().lost_to(DropCause::RoomCap), jet.counts().dropped + jet.counts().evicted);
}

TEST(Rooms, OneOnTheBorderIsDrawnFromBothSidesAndOnce) {
  Playback puffs = in_corridor(
      burst(3, "<Init name='position' value='vec3(2 + 3.2 * id, 0, 0)'/><InitSize size='1'/>"));
  World& world = puffs.wait(0.1).world;
  EXPECT_EQ(*world.particles_in(1), 2);
  EXPECT_EQ(drawn_in(world, {0}), 2);
  EXPECT_EQ(drawn_in(world, {1}), 2);
  EXPECT_EQ(drawn_in(world, {0, 1}), 3);
  EXPECT_EQ(drawn_in(world, {2}), 0);
}

TEST(Rooms, OnlyWhatIsSeenIsSimulatedAndTheRestCatchesUp) {
  Playback jet = in_corridor(kJet);
  see_rooms(jet.world, {0});
  jet.wait(5);
  const std::size_t allocations = heap_allocations();
  std::uint64_t advanced = 0;
  for (int frame = 0; frame < 300; ++frame) advanced += jet.wait(1.0 / 60).world.stats().advanced;
  EXPECT_EQ(heap_allocations(), allocations);
  // 150 are in the room and 11 in its doorway. The other 199 are gathered once in 16 steps.
  EXPECT_NEAR(static_cast<double>(advanced) / 300, 161 + 199.0 / 16, 4);
  EXPECT_NEAR(static_cast<double>(Drawn(jet.world).quads.size()), 161, 1);
  see_rooms(jet.world, {0, 1});
  expect_same_particles(jet.wait(0.1), Playback(kJet, {}, kInFirstRoom).wait(10.1));
}

TEST(Rooms, FlamesThatDriftedIntoAHiddenRoomLeaveNoGhosts) {
  for (const double later : {1.0, 3.1, 600.0}) {
    Playback torch = in_corridor(kJet);
    Playback outdoors(kJet, {}, kInFirstRoom);
    see_rooms(torch.world, {0});
    std::size_t finished = 0;
    for (Playback* each : {&torch, &outdoors}) each->wait(4).world.stop(each->instance);
    for (int frame = 0; frame < later * 60; ++frame)
      finished += torch.wait(1.0 / 60).world.finished().size();
    see_rooms(torch.world, {1});
    finished += torch.wait(1.0 / 60).world.finished().size();
    outdoors.wait(later + 1.0 / 60);
    EXPECT_EQ(torch.counts().live, outdoors.counts().live) << later;
    EXPECT_EQ(finished, later > 3 ? 1 : 0);
  }
}

TEST(Rooms, AHiddenEmitterFollowsItsObjectAndWakesWithNoBacklog) {
  const std::string torch =
      emitter("<Spawn rate='100'/><InitVelocity velocity='0 1 0'/><KillAge age='2'/>");
  Playback carried = in_corridor(torch);
  see_rooms(carried.world, {2});
  carried.wait(3600, 10);
  EXPECT_EQ(carried.counts().born, 0);
  EXPECT_EQ(carried.world.stats().asleep, 1);
  carried.instance_velocity = {2, 0, 0};
  EXPECT_EQ(carried.run(4).world.stats().asleep, 1);
  EXPECT_EQ(carried.run(3.6).world.stats().asleep, 0);
  // No more than those of its journey, and of one life before it.
  EXPECT_LE(carried.counts().born, 100 * (7.6 + 2) + 5);
  see_rooms(carried.world, {1, 2});
  EXPECT_EQ(carried.run(0.1).counts().live, 200);
  for (const Particle& flame : carried.particles())
    ASSERT_NEAR(flame.position[0], carried.instance_position.x - 2 * flame.age, 1e-3);
}

TEST(Rooms, BadOnesAreRefused) {
  World world;
  const std::vector<Room> two = {{{0, 0, 0}, {1, 1, 1}}, {{1, 0, 0}, {2, 1, 1}}};
  const std::vector<glm::dvec3> line = {{1, 0, 0}, {1, 1, 0}};
  EXPECT_FALSE(world.set_rooms(std::array{Room{{1, 0, 0}, {0, 1, 1}}}, {}));
  const std::vector<glm::dvec3> door = {{1, 0, 0}, {1, 1, 0}, {1, 0, 1}};
  EXPECT_TRUE(World().set_rooms(two, std::array{Portal{0, 1, door}}));
  EXPECT_FALSE(world.set_rooms(two, std::array{Portal{0, 2, door}}));
  EXPECT_FALSE(world.set_rooms(two, std::array{Portal{1, 1, door}}));
  EXPECT_FALSE(world.set_rooms(two, std::array{Portal{0, 1, line}}));
  EXPECT_THROW(see_rooms(world, {0}), std::runtime_error);
}

const std::string kRockets = R"(<Effect duration='1.5' loop='true'>
  <Emitter><Spawn rate='7'/><Burst count='1' time='0.21'/><InitVelocity speed='6' spread='20'/><ForceField force='0 -9.8 0'/><KillAge age='LIFE'/><Emit on='death' emitter='star'/></Emitter>
  <Emitter name='star'><InitVelocity speed='1' spread='180'/><KillAge age='0.91'/></Emitter></Effect>)";

TEST(Sleep, WhatWakesIsWhatWouldHaveBeen) {
  // The second lives too long to be replayed, and dozes.
  for (const char* life : {"0.5 .. 1", "31 .. 32"}) {
    const std::string xml = std::string(kRockets).replace(kRockets.find("LIFE"), 4, life);
    for (const double away : {0.1, 1.0, 40.0}) {
      Playback sleeper(xml, {.sleep = {.out_of_view = true}}, {.radius = 5});
      Playback watched(xml);
      look_from(sleeper.wait(35).world, {0, 0, 20}, {0, 0, 40});
      EXPECT_EQ(sleeper.wait(away).world.stats().asleep, 1);
      look_from(sleeper.world, {0, 0, 20}, {});
      sleeper.wait(1.0 / 60);
      watched.wait(35 + away + 1.0 / 60);
      EXPECT_EQ(sleeper.counts(0).live, watched.counts(0).live);
      EXPECT_EQ(sleeper.counts(1).live, watched.counts(1).live);
      if (life[0] == '0') expect_same_particles(sleeper, watched, 1);
    }
  }
}

TEST(Sleep, AStopWhileAsleepCountsFromWhenItWasCalled) {
  Playback sleeper(kJet, {.sleep = {.beyond = 50}}, {.radius = 15});
  Playback watched(kJet);
  look_from(sleeper.world, {0, 0, 70}, {});
  for (Playback* each : {&sleeper, &watched}) {
    each->wait(10).world.stop(each->instance);
    each->wait(1);
  }
  EXPECT_EQ(sleeper.counts().born, 0);
  look_from(sleeper.world, {0, 0, 60}, {});
  expect_same_particles(sleeper.wait(0.1), watched.wait(0.1));
}

TEST(Sleep, TheWorldMeasuresHowFarAnEffectReaches) {
  Playback jet(kJet, {.sleep = {.out_of_view = true}});
  look_from(jet.world, {11, 0, 3}, {11, 0, 0});  // it sees the far end alone
  EXPECT_EQ(jet.wait(10).world.stats().asleep, 0);
  look_from(jet.world, {60, 0, 3}, {60, 0, 0});
  EXPECT_EQ(jet.wait(0.1).world.stats().asleep, 1);
}

TEST(Sleep, AnUnseenExplosionFinishesOnce) {
  Playback blast(emitter("<Burst count='500'/><KillAge age='2'/>"), {.sleep = {.beyond = 50}});
  look_from(blast.world, {0, 0, 100}, {});
  std::size_t finished = 0;
  for (int frame = 0; frame < 240; ++frame)
    finished += blast.wait(1.0 / 60).world.finished().size();
  EXPECT_EQ(finished, 1);
  EXPECT_EQ(blast.counts().born, 0);
  EXPECT_EQ(blast.world.stats().memory_used, 0);
}

TEST(Rooms, SmokeDriftsOutOfHiddenRoomsIntoASeenOne) {
  const std::string smoke =
      emitter("<Spawn rate='100'/><InitVelocity velocity='2 0 0'/><KillAge age='9'/>");
  // From next door it is watched until its reach is known. From further off the game states that.
  for (const auto& [seen, radius, expected] : {std::tuple(RoomId{1}, 0.0F, 500), {2, 20.0F, 150}}) {
    Playback chimney(smoke, {}, {.position = {5, 1, 0}, .radius = radius});
    set_corridor(chimney.world, 4);
    see_rooms(chimney.world, {seen});
    EXPECT_NEAR(static_cast<double>(*chimney.wait(20).world.particles_in(seen)), expected, 2);
    see_rooms(chimney.world, {3});
    EXPECT_EQ(chimney.wait(1).world.stats().asleep, 1);
  }
}

TEST(Rooms, WhatReachesNoDoorSleepsOnceThatIsKnown) {
  Playback candle(emitter("<InitVelocity velocity='0 1 0'/>"), {}, {.position = {5, 1, 0}});
  set_corridor(candle.world, 2);
  see_rooms(candle.world, {1});
  EXPECT_EQ(candle.wait(1.1).world.stats().asleep, 1);
}

TEST(Rooms, TheCostReportsMemoryHoldsWithThem) {
  for (const char* rate : {"20", "300", "5000"}) {
    const std::vector<std::byte> spray = bytecode(emitter(
        std::string("<Spawn rate='") + rate +
        "'/><InitVelocity velocity='-20 0 0 .. 20 0 0'/><InitSize size='1'/><KillAge age='2'/>"));
    for (const double tick : {0.0, 1.0 / 60}) {
      Playback playback(
          spray,
          {.memory_limit = effect_cost(spray, 9 + 2 * 8)->memory.value.value_or(0), .tick = tick},
          {.position = {45, 1, 0}});
      set_corridor(playback.world, 9);
      for (const std::vector<RoomId>& seen :
           {std::vector<RoomId>{4}, {0, 1, 2, 3, 4, 5, 6, 7, 8}, {2, 4, 7}, {4}, {5}}) {
        see_rooms(playback.world, seen);
        playback.wait(3);
      }
      EXPECT_GT(playback.counts().live, 0);
      EXPECT_EQ(playback.counts().dropped + playback.counts().evicted, 0) << rate;
    }
  }
}

}  // namespace
}  // namespace mote::test::rooms_tests
