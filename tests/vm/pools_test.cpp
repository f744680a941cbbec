// The graded pools, the pages cut from them, and compaction.

#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "tests/support/heap.hpp"
#include "tests/support/playback.hpp"
#include "vm/src/interpreter/kernel_table.hpp"

namespace mote::test::pools_tests {
namespace {

using vm::Block;
using vm::Grade;

constexpr std::array kGrades = {Grade::Tiny, Grade::Small, Grade::Medium, Grade::Large};

std::vector<Block> exhaust(vm::Pools& pools, Grade grade) {
  std::vector<Block> blocks;
  for (Block block = pools.allocate(grade); block != Block::None; block = pools.allocate(grade))
    blocks.push_back(block);
  return blocks;
}

TEST(Pools, EveryGradeCanHaveAllTheMemoryInTurn) {
  for (const bool grow : {false, true}) {
    vm::Pools pools(std::uint64_t{40} * vm::kSlabCost + 100, grow, {});
    for (const Grade grade : kGrades) {
      const std::vector<Block> blocks = exhaust(pools, grade);
      EXPECT_EQ(blocks.size() * vm::grade_bytes(grade), 40U * 16384);
      for (const Block block : blocks) pools.release(block);
      EXPECT_EQ(pools.bytes_in_use(), 0U);
    }
  }
}

TEST(Pools, ASlabHoldsAsManyBlocksOfAnySizeAsFit) {
  vm::Pools pools(std::uint64_t{3} * vm::kSlabCost, false, {});
  for (const std::uint32_t asked : {65U, 96U, 700U, 2047U, 2049U, 5000U}) {
    const std::uint32_t bytes = vm::block_bytes_for(asked);
    EXPECT_EQ(bytes, asked <= 2048 ? (asked + 31) / 32 * 32 : std::bit_ceil(asked));
    std::vector<Block> blocks;
    for (Block block = pools.allocate(bytes); block != Block::None; block = pools.allocate(bytes)) {
      std::memset(pools.get<char>(block), static_cast<char>(blocks.size()), bytes);
      blocks.push_back(block);
    }
    EXPECT_EQ(blocks.size(), 3 * (16384 / bytes));
    for (std::size_t index = 0; index < blocks.size(); ++index) {
      EXPECT_EQ(std::string_view(pools.get<char>(blocks[index]), bytes),
                std::string(bytes, static_cast<char>(index)));
      pools.release(blocks[index]);
    }
    EXPECT_EQ(pools.bytes_in_use(), 0U);
  }
}

TEST(Pools, BlocksAreAlignedAndNeverOverlap) {
  vm::Pools pools(1 << 20, true, {});
  std::mt19937 random(1);
  std::vector<std::tuple<Block, std::size_t, char>> held;
  for (int step = 0; step < 20000; ++step) {
    if (held.empty() || random() % 5 < 3) {
      const Grade grade = kGrades[random() % 4];
      const Block block = pools.allocate(grade);
      if (block == Block::None) continue;
      ASSERT_EQ(reinterpret_cast<std::uintptr_t>(pools.get<char>(block)) % 64, 0U);
      held.emplace_back(block, vm::grade_bytes(grade), static_cast<char>(step));
      std::memset(pools.get<char>(block), static_cast<char>(step), vm::grade_bytes(grade));
      continue;
    }
    std::swap(held[random() % held.size()], held.back());
    const auto [block, bytes, mark] = held.back();
    ASSERT_EQ(std::string_view(pools.get<char>(block), bytes), std::string(bytes, mark));
    pools.release(block);
    held.pop_back();
  }
}

TEST(Pools, GrowingOnesTakeMemoryOnlyAsItIsNeeded) {
  Ledger ledger;
  {
    vm::Pools pools(64 << 20, true, ledger.allocator());
    pools.allocate(Grade::Tiny);
    EXPECT_LT(ledger.bytes, 512U << 10);
    exhaust(pools, Grade::Large);
    EXPECT_GT(ledger.bytes, 63U << 20);
    EXPECT_LE(ledger.bytes, 64U << 20);
  }
  EXPECT_EQ(ledger.bytes, 0U);
}

TEST(Pages, ASmallEmitterMovesUpAGradeAndKeepsItsParticles) {
  vm::Pools pools(1 << 20, false, {});
  vm::PageList list;
  std::uint32_t count = 0;
  for (const auto& [particles, capacity] : {std::pair{10U, 16U}, {50U, 64U}, {65U, 512U}}) {
    ASSERT_EQ(vm::grant(pools, list, 8, particles - count).count, particles - count);
    vm::Page& page = *pools.get<vm::Page>(list.first);
    EXPECT_EQ(list.first, list.last);
    EXPECT_EQ(page.capacity, capacity);
    float* last_channel = page_rows(pools, page).row(7);
    for (std::uint32_t i = 0; i < count; ++i) EXPECT_EQ(last_channel[i], static_cast<float>(i));
    for (; count < particles; ++count) last_channel[count] = static_cast<float>(count);
    page.count = count;
  }
}

struct alignas(64) Grid {
  static constexpr std::uint32_t kChannels = 3;
  static constexpr std::uint32_t kLanes = 64;
  std::array<float, std::size_t{kChannels} * kLanes> floats{};
  vm::Rows rows() { return {floats.data(), kLanes}; }
};

void check_compaction(const vm::KernelTable& kernels, std::mt19937& random) {
  Grid from;
  Grid older;
  for (std::size_t i = 0; i < from.floats.size(); ++i) {
    from.floats[i] = static_cast<float>(i);
    older.floats[i] = -from.floats[i];
  }
  const auto below = [&](std::uint32_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  const bool in_place = below(3) == 0;
  const std::uint32_t count = 1 + below(Grid::kLanes);
  const std::uint32_t held = in_place ? 0 : below(Grid::kLanes);
  const std::uint32_t odds = 1 + below(30);
  vm::LaneMask dead{};
  std::vector<std::uint32_t> survivors;
  for (std::uint32_t lane = 0; lane < count; ++lane)
    below(odds) == 0 ? vm::add_lane(dead, lane) : survivors.push_back(lane);

  const vm::Rows to = in_place ? from.rows() : older.rows();
  kernels.compact({from.rows(), to, held, count, Grid::kChannels, &dead});
  for (std::uint32_t channel = 0; channel < Grid::kChannels; ++channel) {
    const auto first = static_cast<float>(channel * Grid::kLanes);
    for (std::uint32_t lane = 0; lane < held; ++lane)
      ASSERT_EQ(to.row(channel)[lane], -first - static_cast<float>(lane));
    std::uint32_t at = held;
    for (const std::uint32_t lane : survivors) {
      const float moved =
          at < Grid::kLanes ? to.row(channel)[at] : from.rows().row(channel)[at - Grid::kLanes];
      ASSERT_EQ(moved, first + static_cast<float>(lane));
      ++at;
    }
  }
}

TEST(Compaction, OnePassPutsEachSurvivorInItsFinalPlaceInOrder) {
  for (const Isa isa : available_isas()) {
    SCOPED_TRACE(isa_name(isa));
    const vm::KernelTable kernels = vm::make_kernel_table(isa);
    std::mt19937 random(2);
    for (int trial = 0; trial < 3000 && !HasFailure(); ++trial) check_compaction(kernels, random);
  }
}

TEST(Compaction, BirthOrderAndEveryChannelSurviveRandomDeaths) {
  Playback playback(
      emitter(R"(<Spawn rate="20000"/><Init name="position.x" value="id"/><InitSize size="id"/>
                               <KillAge age="0.05 .. 1.5"/>)"));
  const std::vector<Particle> particles = playback.run(2).particles();
  ASSERT_NEAR(static_cast<double>(particles.size()), 20000 * 0.775, 300);
  for (std::size_t i = 1; i < particles.size(); ++i) {
    ASSERT_LT(particles[i - 1].size, particles[i].size);
    ASSERT_EQ(particles[i].position[0], particles[i].size);
    ASSERT_NEAR(particles[i].age, 2 - (particles[i].size + 1) / 20000, 1e-5);
  }
  const std::uint64_t own_bytes =
      particles.size() * playback.world.emitter_info(playback.effect, 0)->particle_bytes;
  EXPECT_LT(playback.world.stats().memory_used, own_bytes * 13 / 10)
      << "thin pages should have merged";
}

}  // namespace
}  // namespace mote::test::pools_tests
