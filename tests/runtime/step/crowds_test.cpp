// Instances that share pages must be as they would be alone. A world of one instance shares
// nothing, so it is the reference.
#include <gtest/gtest.h>

#include <algorithm>

#include "mote/thread_pool.hpp"
#include "tests/support/drawn.hpp"
#include "tests/support/heap.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::crowds_tests {
namespace {

const std::string kHeat = "<Param name='heat' value='1' min='0' max='3'/>";
const std::string kEmbers =
    "<Spawn rate='50 * heat'/><InitDisc radius='heat'/><InitVelocity speed='heat' spread='20' "
    "inherit='0.5'/><InitRotation spin='-90 .. 90'/><AttractPoint point='0 2 0' magnitude='heat * "
    "sin(time)'/><Turbulence magnitude='1'/><KillAge age='0.005 .. 1'/><SizeAge size='1 + "
    "position.y'/>";

constexpr const char* kSplitsOnHit =
    "<ForceField force='0 -30 0'/><CollideWorld/><Emit on='collide' emitter='e' count='0.2' "
    "maxDepth='2'/>";

struct Case {
  std::string name;
  std::vector<std::byte> bytes;
};

std::vector<Case> cases() {
  std::vector<Case> all;
  for (const std::string ops :
       {"<Trail segments='2'/>", "<Ribbon/>",
        "<Billboard order='newestFirst'/><Streak blend='additive'/>", kSplitsOnHit,
        "<Burst count='400 * (heat - 1)' time='0.2'/>"})  // some outgrow a shared page
    all.push_back({ops, bytecode(emitter(kEmbers + ops, kHeat))});
  // Few enough for a frame to list them all.
  all.push_back({"lights", bytecode(burst(5,
                                          "<InitVelocity speed='heat' spread='90'/>"
                                          "<Light radius='heat + age'/>",
                                          kHeat))});
  for (const char* name :
       {"effects/torch.xml", "effects/lightning.xml", "effects/grenade.xml",
        "bench/workloads/impact.xml", "tests/compatibility/version_1/sampler.xml"})
    all.push_back({name, project_effect(name)});
  return all;
}

// The members from `first` up to `end`. What is done to each depends only on its number.
class Company {
 public:
  Company(const std::vector<std::byte>& bytes, const WorldSettings& settings, int first, int end)
      : world(settings), effect(*world.load(bytes)), first_(first) {
    EXPECT_TRUE(world.add_collider({.transform = {{0, -0.3, 0}}}));
    for (int number = first; number < end; ++number) {
      members_.push_back(world.play(effect, {.position = {number, 0, -0.125 * number},
                                             .seed = number,
                                             .scale = number % 5 == 0 ? 2.0F : 1.0F}));
      world.set(members_.back(), "heat", static_cast<float>(1 + number % 3));
    }
  }

  Company& run(int frames) {
    for (; frames > 0; --frames, ++frame) {
      for (std::size_t index = 0; index < members_.size(); ++index)
        steer(members_[index], first_ + static_cast<int>(index));
      EXPECT_TRUE(world.update(0.03));
    }
    return *this;
  }

  World world;
  EffectId effect;
  int frame = 0;

 private:
  void steer(InstanceId member, int number) {
    world.move(member, {number, 0.01 * frame * (number % 3), -0.125 * number},
               {1, 0, 0, number % 4 == 0 ? 0.05F * static_cast<float>(frame) : 0});
    if (frame != 3 + number / 2) return;
    switch (number % 8) {
      case 1: world.kill(member); break;
      case 2: world.pause(member); break;
      case 3: world.set_time_scale(member, 0.25F); break;
      case 4: world.set_time_scale(member, 12); break;  // several ticks in a step
      case 5: world.stop(member); break;
      case 6: world.seek(member, 0.0625); break;
      default: world.set(member, "heat", 0.5F);
    }
  }

  int first_;
  std::vector<InstanceId> members_;
};

struct Seen {
  std::vector<double> particles;  // in order of instance, emitter and birth
  std::vector<double> drawn;      // every coordinate of every corner and light
  DepthRange depths = {kEndless, -kEndless};

  void add(World& world) {
    world.for_each_particle([&](InstanceId, std::uint32_t, const Particle& p) {
      particles.insert(particles.end(),
                       {p.age, p.position[0], p.position[1], p.velocity[2], p.size});
    });
    const Drawn frame(world, flat_view(), {.cull = false, .exact_order = true});
    for (const glm::dvec3& corner : frame.corners)
      drawn.insert(drawn.end(), {corner.x, corner.y, corner.z});
    for (const auto& light : frame.frame().lights())
      drawn.insert(drawn.end(), {light.position[0], light.position[1], light.radius});
    if (frame.corners.empty()) return;
    const DepthRange own = frame.frame().depths();
    depths = {std::min(depths.nearest, own.nearest), std::max(depths.farthest, own.farthest)};
  }
};

void expect_as_alone(const Case& each, WorldSettings settings, int frames) {
  settings.catch_up_budget = kNoLimit;  // which the members' prewarms would share
  constexpr int kMembers = 24;
  Seen alone;
  for (int number = 0; number < kMembers; ++number)
    alone.add(Company(each.bytes, settings, number, number + 1).run(frames).world);
  Seen together;
  together.add(Company(each.bytes, settings, 0, kMembers).run(frames).world);
  for (std::vector<double>* drawn : {&alone.drawn, &together.drawn})
    std::sort(drawn->data(), drawn->data() + drawn->size());
  EXPECT_GT(alone.drawn.size(), 100) << each.name;
  EXPECT_TRUE(together.particles == alone.particles) << each.name;
  EXPECT_TRUE(together.drawn == alone.drawn) << each.name;
  EXPECT_EQ(together.depths.nearest, alone.depths.nearest) << each.name;
  EXPECT_EQ(together.depths.farthest, alone.depths.farthest) << each.name;
}

TEST(Crowd, EachMemberIsAndLooksAsItWouldAlone) {
  for (const Case& each : cases()) {
    expect_as_alone(each, {.memory_limit = 8 << 20}, 17);
    expect_as_alone(each, {.memory_limit = 8 << 20, .tick = 0.04}, 17);
  }
}

TEST(Crowd, GivesOneHashOnEveryInstructionSetAndThreadCount) {
  const ThreadPool pool(3);
  for (const Case& each : cases()) {
    const auto hash = [&](const WorldSettings& settings) {
      return Company(each.bytes, settings, 0, 70).run(14).world.state_hash();
    };
    const std::uint64_t expected = hash({});
    for (const Isa isa : available_isas()) EXPECT_EQ(hash({.isa = isa}), expected) << each.name;
    EXPECT_EQ(hash({.jobs = pool.jobs()}), expected) << each.name;
  }
}

TEST(Crowd, ABurstThatEndsInAStepOfSeveralTicksStillAgesAndDies) {
  World world(kWholeSteps);
  const EffectId effect = *world.load(bytecode(emitter("<Burst count='3'/><KillAge age='1.5'/>")));
  for (int number = 0; number < 8; ++number) world.play(effect);
  world.update(1);
  EXPECT_EQ(world.stats().particles.live, 8 * 3);
  world.update(1);
  EXPECT_EQ(world.stats().particles.live, 0);
  EXPECT_EQ(world.stats().instances, 0);
}

TEST(Crowd, AtEqualDepthsIsDrawnInOrderOfPlay) {
  World world;
  const EffectId effect = *world.load(bytecode(emitter(
      "<Spawn rate='20 * heat'/><KillAge age='0.1 .. 0.5'/><Billboard order='depth'/>", kHeat)));
  std::vector<InstanceId> members;
  for (int number = 0; number < 30; ++number) {
    members.push_back(world.play(effect, {.position = {number, 0, 0}}));
    // Those that grow move to the end of a page.
    world.set(members[number / 2], "heat", 3.0F);
    world.update(0.05);
  }
  const Drawn drawn(world);
  EXPECT_GT(drawn.quads.size(), 200);
  EXPECT_TRUE(std::ranges::is_sorted(drawn.quads, {},
                                     [](const QuadRecord& quad) { return quad.center[0]; }));
}

TEST(Crowd, TakesLessMemoryThanABlockForEachEmitterAndGivesItBack) {
  constexpr std::size_t kMembers = 600;
  World world;
  const EffectId effect = *world.load(bytecode(burst(3, "<InitVelocity speed='1'/>")));
  std::vector<InstanceId> members(kMembers);
  for (InstanceId& member : members) member = world.play(effect);
  world.update(0.02);
  EXPECT_EQ(world.stats().particles.live, 3 * kMembers);
  EXPECT_LT(world.stats().memory_used, 1024 * kMembers);
  const auto large_pages = [&] { return world.stats().pools.back().blocks; };
  EXPECT_GE(large_pages(), kMembers / 120 - 1);  // which is the most tenants of one

  // One in twenty stays, on every page.
  for (std::size_t index = 0; index < kMembers; ++index) {
    if (index % 20 != 0) world.kill(members[index]);
  }
  for (int step = 0; step < 10; ++step) world.update(0.02);
  EXPECT_EQ(world.stats().particles.live, 3 * kMembers / 20);
  EXPECT_LE(large_pages(), 1);

  for (const InstanceId member : members) world.kill(member);
  world.update(0.02);
  EXPECT_EQ(world.stats().memory_used, 0);
}

TEST(Crowd, StaysUnderTheCapAndCountsWhatItLoses) {
  for (const Case& each : cases()) {
    Company company(each.bytes, {.memory_limit = 100 << 10}, 0, 90);
    const WorldStats stats = company.run(20).world.stats();
    std::uint64_t live = 0;
    company.world.for_each_particle([&](InstanceId, std::uint32_t, const Particle&) { ++live; });
    EXPECT_GT(stats.particles.lost_to(DropCause::Memory) + stats.plays_refused, 0) << each.name;
    EXPECT_EQ(stats.particles.born, live + stats.particles.died) << each.name;
    EXPECT_LE(stats.memory_peak, 100 << 10) << each.name;
    ASSERT_TRUE(company.world.unload(company.effect));
    EXPECT_EQ(company.world.stats().memory_used, 0) << each.name;
  }
}

TEST(Crowd, FitsInItsMembersCostBoundsAddedUp) {
  for (const std::vector<std::byte>& bytes :
       {project_effect("effects/flame.xml"), project_effect("effects/sparks.xml"),
        project_effect("bench/workloads/impact.xml"), bytecode(burst(1, "")),
        bytecode(emitter(kEmbers, kHeat))}) {
    for (const std::uint64_t members : {5, 6, 7, 30}) {
      World world({.memory_limit = members * effect_cost(bytes)->memory.value.value_or(0)});
      const EffectId effect = *world.load(bytes);
      for (std::uint64_t number = 0; number < members; ++number)
        world.set(world.play(effect), "heat", 3.0F);
      for (int step = 0; step < 60; ++step) world.update(1.0 / 30);
      EXPECT_GE(world.stats().particles.born, members);
      EXPECT_EQ(world.stats().particles.dropped + world.stats().plays_refused, 0) << members;
    }
  }
}

TEST(Crowd, NeverAllocatesInAFrame) {
  std::vector<std::byte> vertices(16 << 20);
  std::vector<std::byte> indices(4 << 20);
  Frame frame;
  for (const Case& each : cases()) {
    Ledger ledger;
    Company company(each.bytes, {.allocator = ledger.allocator()}, 0, 40);
    const std::size_t heap = heap_allocations();
    const std::size_t grants = ledger.grants_left;
    std::uint64_t drawn = 0;
    for (int step = 0; step < 20; ++step)
      drawn += company.run(1).world.build(flat_view(), {vertices, indices}, frame).drawn;
    EXPECT_EQ(heap_allocations(), heap) << each.name;
    EXPECT_EQ(ledger.grants_left, grants) << each.name;
    EXPECT_GT(drawn, 0) << each.name;
  }
}

TEST(Crowd, RunsOnFromASnapshotAsIfNoneWereTakenAlsoWhenMemoryIsFull) {
  for (const Case& each : cases()) {
    for (const std::uint64_t limit : {8 << 20, 120 << 10}) {
      Company original(each.bytes, {.memory_limit = limit}, 0, 40);
      Company restored(each.bytes, {.memory_limit = limit}, 0, 40);
      const Status status = restored.world.restore(snapshot_of(original.run(9).world));
      ASSERT_TRUE(status) << each.name << ": " << status.error().message;
      restored.frame = original.frame;
      EXPECT_TRUE(snapshot_of(restored.run(9).world) == snapshot_of(original.run(9).world))
          << each.name;
    }
  }
}

}  // namespace
}  // namespace mote::test::crowds_tests
