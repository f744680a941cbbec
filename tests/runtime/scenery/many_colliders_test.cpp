// What colliders cost follows those that are near, and there may be any number.
#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "tests/support/drawn.hpp"
#include "tests/support/heap.hpp"
#include "tests/support/scenery.hpp"
#include "vm/src/collision/box_tree.hpp"

namespace mote::test::many_colliders_tests {
namespace {

constexpr int kStones = 2000;

// Over 40 m by 40 m. With a bounce of 0 it comes to rest.
std::string hail(int bounce) {
  return burst(
      kStones,
      "<InitOBB center='0 1.5 0' size='40 1 40'/><ForceField force='0 -9.8 0'/>"
      "<CollideWorld radius='0.02' " +
          std::string(bounce != 0 ? "bounce='1' friction='0'/>" : "bounce='0' friction='2'/>"));
}

glm::dvec3 on_far_ring(int index, int count) {
  const double angle = 2 * std::numbers::pi * index / count;
  return 500.0 * glm::dvec3(std::cos(angle), 0, std::sin(angle));
}

glm::dvec3 in_grid(int index) {
  return glm::dvec3(glm::ivec3(index % 32, 0, index / 32)) * 1.25 - glm::dvec3(19.4, 0, 19.4);
}

// A box of 0.5 m, or a square as high as its top.
ColliderId add_obstacle(World& world, const glm::dvec3& place, bool is_mesh = false,
                        std::uint32_t tag = 0) {
  Triangles square;
  add_square(square, {0, 0.25, 0}, {0, 1, 0}, 0.25);
  const Result<ColliderId> id =
      is_mesh ? world.add_mesh({.vertices = square, .position = place, .tag = tag})
              : world.add_collider({.shape = ColliderShape::Box,
                                    .transform = {place},
                                    .size = glm::vec3(0.5F),
                                    .tag = tag});
  EXPECT_TRUE(id);
  return *id;
}

double tests_for_each_stone(Playback& playback) {
  const std::uint64_t before = playback.world.stats().collider_tests;
  return static_cast<double>(playback.wait(1.0 / 60).world.stats().collider_tests - before) /
         kStones;
}

TEST(ManyColliders, FarOnesCostNextToNothingAndChangeNoBits) {
  Playback bare(hail(1));
  ASSERT_TRUE(bare.world.add_collider({}));
  const double floor_alone = tests_for_each_stone(bare.wait(1));
  EXPECT_GT(floor_alone, 0);
  for (const bool is_mesh : {false, true}) {
    Playback ringed(hail(1));
    ASSERT_TRUE(ringed.world.add_collider({}));
    for (int i = 0; i < 4096; ++i) add_obstacle(ringed.world, on_far_ring(i, 4096), is_mesh);
    // A search serves 128 stones, so a walk over them all would be 32 tests for each.
    EXPECT_LT(tests_for_each_stone(ringed.wait(1)), floor_alone + 0.5);
    EXPECT_EQ(ringed.world.state_hash(), bare.world.state_hash());
  }
}

TEST(ManyColliders, AParticleAmongThemMeetsOnlyItsNeighbours) {
  for (const bool is_mesh : {false, true}) {
    for (const Isa isa : available_isas()) {
      Playback stones(hail(0), {.isa = isa});
      for (int i = 0; i < 1024; ++i) add_obstacle(stones.world, in_grid(i), is_mesh);
      const std::vector<Particle> born = stones.start().particles();
      double most = 0;
      for (int step = 0; step < 60; ++step) most = std::max(most, tests_for_each_stone(stones));
      EXPECT_LT(most, 50);  // two for each of the tree's 9 levels, and a leaf or two
      const std::vector<Particle> fallen = stones.particles();
      for (std::size_t i = 0; i < born.size(); ++i) {
        const glm::dvec3 cell = (position(born[i]) - in_grid(0)) / 1.25;
        const glm::dvec3 offset = 1.25 * glm::abs(cell - glm::clamp(glm::round(cell), 0.0, 31.0));
        const double outside = std::max(offset.x, offset.z) - 0.25;
        if (outside < 0) {
          ASSERT_NEAR(fallen[i].position[1], 0.27, 1e-3);
        } else if (outside > 0.021) {
          ASSERT_LT(fallen[i].position[1], -2);
        }
      }
    }
  }
}

TEST(ManyColliders, OfThoseThatAreTouchedAtOnceTheFirstCounts) {
  for (const bool is_mesh : {false, true}) {
    for (const std::uint32_t count : {5, 600}) {
      Playback drop(burst(1,
                          "<Init name='position.y' value='0.3'/><InitVelocity velocity='0 -6 "
                          "0'/><CollideWorld/>"),
                    {}, {.report_hits = true});
      for (std::uint32_t i = 1; i <= count; ++i) add_obstacle(drop.world, {}, is_mesh, i);
      // The last is the highest of a second pile.
      for (std::uint32_t i = 1; i <= count; ++i)
        add_obstacle(drop.world, {9, i * 2e-5, 0}, is_mesh, i);
      drop.world.play(drop.effect, {.position = {9, 0, 0}, .report_hits = true});
      ASSERT_EQ(drop.wait(1.0 / 60).world.hits().size(), 2);
      EXPECT_EQ(drop.world.hits()[0].tag, 1);
      EXPECT_EQ(drop.world.hits()[1].tag, count);
    }
  }
}

TEST(ManyColliders, FarOnesThatMoveWakeNothing) {
  Playback stones(hail(0));
  ASSERT_TRUE(stones.world.add_collider({}));
  std::vector<ColliderId> movers;
  for (int i = 0; i < 400; ++i) movers.push_back(add_obstacle(stones.world, on_far_ring(i, 400)));
  std::size_t sweeps = 0;
  const auto count = [](void* user, std::span<const Sweep> asked, std::span<SweepHit>) {
    *static_cast<std::size_t*>(user) += asked.size();
  };
  stones.world.set_sweep_callback({count, &sweeps});
  stones.wait(2);
  for (int step = 1; step <= 10; ++step) {
    for (int i = 0; i < 400; ++i)
      stones.world.move(movers[i], {on_far_ring(i, 400) + glm::dvec3(0, step, 0)});
    sweeps = 0;
    stones.wait(1.0 / 60);
    // With a callback, one in 32 is swept again in any case, once or twice.
    ASSERT_LT(sweeps, kStones / 8);
  }
}

TEST(ManyColliders, EveryOneThatMovesWakesWhatLiesOnIt) {
  Playback crumbs(burst(400,
                        "<Init name='position' value='vec3(2 * id, 0.3, 0)'/><ForceField force='0 "
                        "-9.8 0'/><CollideWorld friction='2'/>"));
  std::vector<ColliderId> tables;
  for (int i = 0; i < 400; ++i) tables.push_back(add_obstacle(crumbs.world, {2 * i, 0, 0}));
  crumbs.wait(2);
  for (int i = 0; i < 400; i += 2) crumbs.world.move(tables[i], {{2 * i, -1, 0}});
  const std::vector<Particle> after = crumbs.wait(3).particles();
  ASSERT_EQ(after.size(), 400);
  for (int i = 0; i < 400; ++i)
    ASSERT_NEAR(after[i].position[1], i % 2 == 0 ? -0.75 : 0.25, 1e-3) << i;
}

TEST(ManyColliders, ALoneOneThatMovesWakesWhatLiesOnItWhereverThatIsInThePage) {
  for (const Isa isa : available_isas()) {
    Playback crumbs(burst(400,
                          "<Init name='position' value='vec3(2 * id, 0.3, 0)'/><ForceField "
                          "force='0 -9.8 0'/><CollideWorld friction='2'/>"),
                    {.isa = isa});
    std::vector<ColliderId> tables(400);
    for (int i = 0; i < 400; ++i) tables[i] = add_obstacle(crumbs.world, {2 * i, 0, 0});
    crumbs.wait(2);
    for (const int i : {399, 200, 57, 19, 16, 0}) {
      ASSERT_TRUE(crumbs.world.move(tables[i], {{2 * i, -1, 0}}));
      EXPECT_NEAR(crumbs.wait(3).particles().at(i).position[1], -0.75, 1e-3) << i;
    }
  }
}

TEST(ManyColliders, TheTreeFindsWhatAWalkOverAllFinds) {
  constexpr std::uint32_t kItems = 700;
  std::mt19937 random(3);
  const auto any_box = [&](double size) {
    const glm::dvec3 low(random() % 100, random() % 100, random() % 100);
    return vm::Box{low, low + size};
  };
  vm::Region storage;
  vm::BoxTree tree(kItems, storage);
  tree.reset(kItems);
  std::vector<vm::Box> boxes(kItems);
  for (int step = 0; step < 300; ++step) {
    for (std::uint32_t changes = step % 50 == 0 ? 900 : static_cast<std::uint32_t>(random() % 9);
         changes != 0; --changes) {
      const auto item = static_cast<std::uint32_t>(random() % kItems);
      const auto kind = random() % 50;
      boxes[item] = kind == 0 ? any_box(0).grown(HUGE_VAL) : kind < 9 ? vm::Box() : any_box(5);
      tree.set(item, boxes[item]);
    }
    tree.settle();
    const std::array wanted = {any_box(3), any_box(20), any_box(0).grown(step % 3 * 40)};
    std::vector<std::uint32_t> expected;
    for (std::uint32_t item = 0; item < kItems; ++item) {
      if (std::ranges::any_of(wanted, [&](const vm::Box& box) { return box.touches(boxes[item]); }))
        expected.push_back(item);
    }
    std::vector<std::uint32_t> found;
    std::uint64_t tests = 0;
    tree.for_each_near(wanted, tests, [&](std::uint32_t item) { found.push_back(item); });
    ASSERT_EQ(found, expected) << step;
  }
}

TEST(ColliderRoom, GrowsUnlessItIsStatedAndASteadyFrameAllocatesNothing) {
  Ledger ledger;
  {
    Playback stones(hail(1), {.allocator = ledger.allocator()});
    std::vector<ColliderId> ids;
    for (int i = 0; i < 1024; ++i) {
      ids.push_back(add_obstacle(stones.world, in_grid(i)));
      if (i % 100 == 0) stones.wait(1.0 / 60);
    }
    ledger.grants_left = 0;
    EXPECT_EQ(stones.world.add_collider({}).error().code, ErrorCode::OutOfMemory);
    const std::size_t before = heap_allocations();
    for (int step = 0; step < 20; ++step) {
      ASSERT_TRUE(stones.world.remove(ids[step]));
      ids[step] = *stones.world.add_collider({});
      for (const ColliderId id : ids) ASSERT_TRUE(stones.world.move(id, {in_grid(step)}));
      for (int i = 0; i < 3000; ++i) stones.world.disturb({}, {1, 1, 1});
      ASSERT_TRUE(stones.world.update(0));
    }
    EXPECT_EQ(heap_allocations(), before);
  }
  EXPECT_EQ(ledger.bytes, 0);

  World stated({.max_colliders = 300});
  for (int i = 0; i < 300; ++i) add_obstacle(stated, {});
  EXPECT_EQ(stated.add_collider({}).error().code, ErrorCode::OutOfMemory);
}

TEST(ColliderRoom, GrowsForASnapshotWhichThenPlaysTheSame) {
  Playback original(hail(0));
  std::vector<ColliderId> ids;
  for (int i = 0; i < 1024; ++i) ids.push_back(add_obstacle(original.world, in_grid(i)));
  original.wait(0.5);
  for (int i = 0; i < 1024; i += 3) original.world.move(ids[i], {in_grid(i) + 0.1});
  for (int i = 1; i < 100; i += 3) original.world.remove(ids[i]);
  const std::vector<std::byte> saved = snapshot_of(original.world);

  Ledger ledger;
  Playback copy(hail(0), {.allocator = ledger.allocator(),
                          .longest_step = 3600,
                          .longest_update = 3600,
                          .catch_up_budget = kNoLimit});
  const std::vector<std::byte> before = snapshot_of(copy.world);
  ledger.grants_left = 0;
  EXPECT_EQ(copy.world.restore(saved).error().code, ErrorCode::OutOfMemory);
  EXPECT_EQ(snapshot_of(copy.world), before);
  ledger.grants_left = 100;
  ASSERT_TRUE(copy.world.restore(saved));
  EXPECT_EQ(snapshot_of(copy.wait(0.5).world), snapshot_of(original.wait(0.5).world));
}

}  // namespace
}  // namespace mote::test::many_colliders_tests
