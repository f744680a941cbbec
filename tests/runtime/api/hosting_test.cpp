// What the game supplies to a world and gets from it: memory, a log, bytes and bounds.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <thread>

#include "mote/memory_block.hpp"
#include "tests/support/drawn.hpp"
#include "tests/support/heap.hpp"
#include "tests/support/log_lines.hpp"
#include "tests/support/playback.hpp"

namespace mote::test::hosting_tests {
namespace {

const std::string kSteady =
    emitter(R"(<Spawn rate="500"/><InitVelocity speed="2" spread="90"/><KillAge age="1"/>)");

TEST(MemoryBlock, AWorldAndAFrameInItNeverTouchTheHeap) {
  const std::vector<std::byte> bytes = bytecode(kSteady);
  std::vector<std::byte> memory(4 << 20);
  std::vector<std::byte> vertices(1 << 16);
  MemoryBlock block({&memory[3], memory.size() - 3});
  const std::size_t before = heap_allocations();
  {
    World world({.memory_limit = 1 << 20, .allocator = block.allocator()});
    Frame frame({.max_layers = 16, .sort_bytes = 1 << 16, .allocator = block.allocator()});
    const EffectId effect = *world.load(bytes);
    world.play(effect);
    world.update(0.1);
    world.reload(effect, bytes);
    EXPECT_EQ(world.build(flat_view(), {vertices}, frame).drawn, 50);
  }
  EXPECT_EQ(heap_allocations(), before);
  EXPECT_EQ(block.used(), 0);
  EXPECT_GT(block.peak(), 1 << 20);
}

TEST(MemoryBlock, OneThatIsTooSmallFailsTheWorld) {
  for (const std::size_t bytes : {0, 63, 100'000}) {
    std::vector<std::byte> memory(bytes);
    MemoryBlock block(memory);
    EXPECT_EQ(World({.allocator = block.allocator()}).status().error().code,
              ErrorCode::OutOfMemory);
    EXPECT_EQ(block.used(), 0);
  }
}

TEST(MemoryBlock, BlocksNeverOverlapAndTheGapsJoinUpAgain) {
  alignas(64) static std::array<std::byte, 1 << 16> memory;
  MemoryBlock block(memory);
  const Allocator allocator = block.allocator();
  std::mt19937 random(1);
  std::vector<std::span<std::byte>> held;
  const auto release_one = [&] {
    std::swap(held[random() % held.size()], held.back());
    const std::span<std::byte> bytes = held.back();
    ASSERT_EQ(std::ranges::count(bytes, static_cast<std::byte>(bytes.size())), bytes.size());
    allocator.release(allocator.user, bytes.data(), bytes.size());
    held.pop_back();
  };
  for (int round = 0; round < 3000; ++round) {
    const std::size_t size = 1 + random() % 3000;
    auto* bytes = static_cast<std::byte*>(allocator.allocate(allocator.user, size));
    if (bytes != nullptr) {
      ASSERT_EQ((bytes - memory.data()) % 64, 0);
      std::ranges::fill(held.emplace_back(bytes, size), static_cast<std::byte>(size));
    }
    if (bytes == nullptr || random() % 3 == 0) release_one();
  }
  while (!held.empty()) release_one();
  EXPECT_EQ(allocator.allocate(allocator.user, memory.size()), memory.data());
}

TEST(Log, SaysWhatRanOutOnceAndNamesTheSetting) {
  LogLines lines;
  WorldSettings settings = {.log = lines.sink(), .max_particles = 10};
  Playback playback(
      R"(<Effect name="jet"><Emitter><Spawn rate="500"/><KillAge age="1"/></Emitter></Effect>)",
      settings);
  playback.wait(1);
  EXPECT_EQ(lines,
            LogLines{{"effect 'jet' has lost particles; raise WorldSettings::max_particles"}});

  lines.clear();
  Frame frame;
  for (int twice = 0; twice < 2; ++twice) {
    playback.world.set(playback.instance, "he\nat", 1);
    playback.world.update(5);
    playback.world.build(flat_view(), {}, frame);
    playback.world.play({});
  }
  ASSERT_EQ(lines.size(), 4);
  EXPECT_EQ(lines[0], "effect 'jet' has no Param 'he at'");
  EXPECT_NE(lines[1].find("longest_update"), std::string::npos);
  EXPECT_NE(lines[2].find("left out particles"), std::string::npos);
  EXPECT_EQ(lines[3], "World::play was refused: the effect is not loaded");
}

TEST(Log, GoesToStandardErrorUnlessTheGameGivesItsOwnOrAsksForSilence) {
  const auto printed = [](const LogSink& log) {
    Playback playback(
        R"(<Effect name="%s"><Emitter><Spawn rate="500"/><KillAge age="1"/><Billboard/></Emitter></Effect>)",
        {.log = log, .max_particles = 10});
    Frame frame;
    testing::internal::CaptureStderr();
    for (int twice = 0; twice < 2; ++twice) playback.wait(0.5).world.build(flat_view(), {}, frame);
    return testing::internal::GetCapturedStderr();
  };
  EXPECT_EQ(printed({}),
            "mote: effect '%s' has lost particles; raise WorldSettings::max_particles\n"
            "mote: a frame left out particles; raise its vertex memory, as with "
            "GlSettings::vertex_bytes\n");
  LogLines lines;
  EXPECT_EQ(printed(lines.sink()), "");
  EXPECT_EQ(lines.size(), 2);
  EXPECT_EQ(printed(kNoLog), "");
}

TEST(Log, IsSilentWhileAllIsWellAndReportsARefusedFile) {
  LogLines lines;
  Playback playback(kSteady, {.log = lines.sink()});
  playback.wait(2);
  EXPECT_TRUE(lines.empty());
  EXPECT_FALSE(playback.world.load(std::string("<Effect/>")));
  ASSERT_EQ(lines.size(), 1);
  EXPECT_TRUE(lines[0].starts_with("cannot load an effect: "));
}

TEST(Log, ALongNameIsCutBetweenCharacters) {
  LogLines lines;
  Playback playback(R"(<Effect name="ab"><Emitter><Burst count="1"/></Emitter></Effect>)",
                    {.log = lines.sink()});
  std::string name;
  while (name.size() < 2000) name += "é";
  playback.world.set(playback.instance, name, 1);
  ASSERT_EQ(lines.size(), 1);
  EXPECT_EQ(lines[0], "effect 'ab' has no Param '" + name.substr(0, 484));
}

TEST(Allocator, ABlockThatIsOffItsBoundaryIsGivenBackAndFailsTheWorld) {
  struct Askew {
    Ledger ledger;
    int aligned_left;
  };
  const auto allocate = [](void* user, std::size_t bytes) -> void* {
    auto& askew = *static_cast<Askew*>(user);
    auto* block =
        static_cast<std::byte*>(askew.ledger.allocator().allocate(&askew.ledger, bytes + 16));
    return block + (askew.aligned_left-- == 0 ? 16 : 0);
  };
  const auto release = [](void* user, void* block, std::size_t bytes) {
    Ledger& ledger = static_cast<Askew*>(user)->ledger;
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(block) % 64;
    ledger.allocator().release(&ledger, static_cast<std::byte*>(block) - offset, bytes + 16);
  };
  for (const int aligned : {0, 1, 2, 3}) {
    Askew askew = {{}, aligned};
    const World world({.memory_limit = 1 << 20, .allocator = {allocate, release, &askew}});
    EXPECT_TRUE(std::string_view(world.status().error().message).ends_with("64-byte boundary"));
    EXPECT_EQ(askew.ledger.bytes, 0U);
  }
}

TEST(FrameSetup, AnAllocatorWithOneFunctionIsRefused) {
  Ledger ledger;
  Allocator allocator = ledger.allocator();
  allocator.release = nullptr;
  const Frame frame({.allocator = allocator});
  EXPECT_STREQ(frame.status().error().message, "an allocator needs both of its functions");
  EXPECT_EQ(ledger.bytes, 0U);
}

// A frame of over 1 MiB is written with streaming stores.
TEST(FrameSetup, MemoryThatIsOffItsBoundaryIsLeftUnusedAndNamed) {
  LogLines lines;
  Playback playback(burst(60'000, "<Billboard blend='additive'/>"), {.log = lines.sink()});
  playback.start();
  std::vector<std::byte> memory(2 << 20);
  Frame frame;
  const auto build = [&](std::size_t offset) {
    return playback.world.build(flat_view(), {std::span(memory).subspan(offset)}, frame);
  };
  EXPECT_EQ(build(4).drawn, 60'000U);
  for (const std::size_t offset : {1, 2, 3}) EXPECT_EQ(build(offset).skipped, 60'000U);
  ASSERT_FALSE(lines.empty());
  EXPECT_EQ(lines[0], "a frame's memory is left unused; it must start on a 4-byte boundary");
}

TEST(TwoWorlds, OnTwoThreadsAtOnceGiveWhatEachGivesAlone) {
  const std::vector<std::byte> bytes = bytecode(kSteady);
  const auto hash_of = [&](std::uint64_t seed, Isa isa) {
    return Playback(bytes, {.seed = seed, .isa = isa}).wait(5).world.state_hash();
  };
  std::uint64_t other = 0;
  std::thread thread([&] { other = hash_of(2, Isa::Scalar); });
  const std::uint64_t own = hash_of(1, Isa::Best);
  thread.join();
  EXPECT_EQ(own, hash_of(1, Isa::Best));
  EXPECT_EQ(other, hash_of(2, Isa::Best));
  EXPECT_NE(own, other);
}

TEST(Bounds, HoldTheParticlesInTheGamesAxes) {
  Playback playback(burst(500, R"(<InitOBB size="2 4 6"/><InitSize size="0.01"/>)"),
                    {.axes = {UpAxis::Z, Handedness::Right, 100}}, {.position = {1000, 0, 0}});
  EXPECT_FALSE(playback.world.bounds(playback.instance, 0)->has_value());
  playback.wait(0.1);
  const WorldBox box = playback.world.bounds(playback.instance, 0)->value_or(WorldBox());
  EXPECT_WITHIN(box.low, glm::dvec3(900, -300, -200), 8);
  EXPECT_WITHIN(box.high, glm::dvec3(1100, 300, 200), 8);
  EXPECT_FALSE(playback.world.bounds(playback.instance, 1));
}

}  // namespace
}  // namespace mote::test::hosting_tests
