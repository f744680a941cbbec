// A frame's sizes: those that are not stated grow, and those that are give up the farthest.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "tests/support/drawn.hpp"
#include "tests/support/heap.hpp"
#include "tests/support/log_lines.hpp"

namespace mote::test::sizes_tests {
namespace {

// Effects of one particle each, at the depths 1 to `count` in a scattered order.
struct Row {
  // `ops(depth)` draws it. `count` must have no factor of 7.
  template <class Ops>
  Row(int count, Ops ops) {
    for (int turn = 0; turn < count; ++turn) {
      const int depth = 1 + (7 * turn + 3) % count;
      world.play(*world.load(bytecode(burst(1, ops(depth)))), {.position = {0, 0, -depth}});
    }
    world.update(0);
  }

  // The depths of the records, in the order of drawing.
  std::vector<int> build(Frame& frame, const BuildOptions& options = {}) {
    world.build(flat_view(), {memory}, frame, options);
    std::vector<int> depths;
    for (const HeaderBlock* block = frame.first(); block != nullptr; block = block->next) {
      for (std::size_t index = 0; index < block->count; ++index) {
        std::array<float, 3> position{};
        std::memcpy(&position, &memory[block->offset + index * record_bytes(block->kind)], 12);
        depths.push_back(static_cast<int>(std::lround(-position[2])));
      }
    }
    return depths;
  }

  LogLines lines;
  World world{{.log = lines.sink()}};
  std::vector<std::byte> memory = std::vector<std::byte>(1 << 16);
};

std::vector<int> down_from(int depth) {
  std::vector<int> depths;
  while (depth > 0) depths.push_back(depth--);
  return depths;
}

// Each has a blend and a material of its own, and so a draw call.
std::string own_look(int depth, const std::string& more = "") {
  return fmt::format(
      "<Billboard srcBlend='CONSTANT_COLOR' dstBlend='ONE_MINUS_SRC_ALPHA' blendColor='{0} 0 0 1' "
      "uv='0 0 1 {0}' {1}/>",
      depth / 64.0, more);
}

TEST(FrameSizes, EachThatIsStatedKeepsTheNearestAndIsNamedOnce) {
  struct Case {
    std::optional<std::size_t> FrameSettings::*size;
    FrameLimit limit;
    std::string name;
  };
  for (const Case& each :
       {Case{&FrameSettings::max_layers, FrameLimit::Layers, "max_layers"},
        {&FrameSettings::max_blocks, FrameLimit::Blocks, "max_blocks"},
        {&FrameSettings::max_materials, FrameLimit::Materials, "max_materials"}}) {
    for (const char* order : {"", "order='oldestFirst'"}) {
      Row row(30, [&](int depth) { return own_look(depth, order); });
      for (const int most : {30, 29, 17, 5, 1, 0}) {
        SCOPED_TRACE(fmt::format("{} = {} {}", each.name, most, order));
        FrameSettings settings;
        settings.*each.size = most;
        Frame frame(settings);
        EXPECT_EQ(row.build(frame), down_from(most));
        EXPECT_EQ(frame.report().drawn, most);
        EXPECT_EQ(frame.report().skipped, 30 - most);
        EXPECT_EQ(frame.report().ran_out_of(each.limit), most < 30);
      }
      EXPECT_EQ(row.lines,
                LogLines{{"a frame left out particles; raise FrameSettings::" + each.name}});
    }
  }
}

TEST(FrameSizes, BlocksInNoOrderKeepTheNearestToo) {
  Row row(30, [](int depth) { return own_look(depth, "shadow='true'"); });
  Frame frame({.max_blocks = 4});
  std::vector<int> depths = row.build(frame, {.casters_only = true});
  std::ranges::sort(depths, std::greater<>());
  EXPECT_EQ(depths, down_from(4));
}

TEST(FrameSizes, WhatIsOutOfViewGoesBeforeWhatIsFar) {
  Playback playback(burst(1, "<Billboard/>"), kWholeSteps, {.position = {1000, 0, -1}});
  playback.world.play(playback.effect, {.position = {0, 0, -40}});
  std::vector<BillboardRecord> records(2);
  Frame frame({.max_layers = 1});
  playback.start().world.build(flat_view(), {std::as_writable_bytes(std::span(records))}, frame,
                               {.cull = false});
  EXPECT_EQ(records[0].position[2], -40);
}

// Each pair of emitters interleaves: the nearer has the depths 1, 3 and so on, and 2, 4 and so on.
TEST(FrameSizes, TheRoomToSortInGoesToTheNearest) {
  Playback playback(burst(5, "<Init name='position.z' value='-2 * id'/><Billboard/>"), kWholeSteps,
                    {.position = {0, 0, -21}});
  for (const int depth : {22, 1, 2})
    playback.world.play(playback.effect, {.position = {0, 0, -depth}});
  std::vector<BillboardRecord> records(20);
  Frame frame({.sort_bytes = 10 * (sizeof(BillboardRecord) + 12)});
  playback.start().world.build(flat_view(), {std::as_writable_bytes(std::span(records))}, frame);
  EXPECT_EQ(frame.report().unsorted, 10U);
  EXPECT_TRUE(frame.report().ran_out_of(FrameLimit::Sorting));
  for (std::size_t i = 10; i < 20; ++i) EXPECT_EQ(-records[i].position[2], 20 - i);
}

// Only 32 kinds are merged record by record. The two nearest, which are played last, interleave.
TEST(FrameSizes, TheNearestKindsAreTheOnesThatMingle) {
  Row row(0, [](int) { return ""; });
  for (int depth = 44; depth > 10; --depth)
    row.world.play(*row.world.load(bytecode(burst(1, own_look(depth)))),
                   {.position = {0, 0, -depth}});
  for (const int depth : {1, 2}) {
    const std::string ops = "<Init name='position.z' value='-2 * id'/>" + own_look(depth);
    row.world.play(*row.world.load(bytecode(burst(5, ops))), {.position = {0, 0, -depth}});
  }
  row.world.update(0);
  Frame frame;
  EXPECT_EQ(row.build(frame), down_from(44));
}

// More layers, materials, blocks, lights and sorted records than a frame starts with.
struct Throng {
  static constexpr std::size_t kInstances = 1000;
  static constexpr std::size_t kEmitters = 20;
  static constexpr std::size_t kSorted = 140'000;

  Throng() {
    std::string xml = "<Effect>";
    for (std::size_t emitter = 0; emitter < kEmitters; ++emitter) {
      xml += "<Emitter><Burst count='1'/>";
      for (int variant = 1; variant <= 64; ++variant)
        xml += fmt::format("<Variant uv='0 0 {} {}'/>", variant / 64.0, emitter + 1);
      xml += fmt::format("<Billboard texture='{}.png' blend='{}' order='oldestFirst'/>{}</Emitter>",
                         emitter, emitter % 2 == 0 ? "alpha" : "multiply",
                         emitter == 0 ? "<Light/>" : "");
    }
    const EffectId effect = *world.load(bytecode(xml + "</Effect>"));
    for (std::size_t turn = 0; turn < kInstances; ++turn)
      world.play(effect, {.position = {0, 0, -0.01 * static_cast<double>(turn)}});
    world.play(*world.load(bytecode(burst(kSorted, "<InitOBB size='9'/><Billboard/>"))));
    world.update(0);
  }

  LogLines lines;
  World world{{.log = lines.sink()}};
  std::vector<std::byte> memory = std::vector<std::byte>(10 << 20);
};

TEST(FrameSizes, EachThatIsNotStatedGrowsInTheFirstBuildAndThenStays) {
  Throng scene;
  Frame ample({.max_blocks = 50'000,
               .max_layers = 50'000,
               .max_materials = 2000,
               .max_lights = 2000,
               .sort_bytes = 16 << 20});
  scene.world.build(flat_view(), {scene.memory}, ample);
  const std::vector<std::byte> expected =
      std::exchange(scene.memory, std::vector<std::byte>(10 << 20));

  Ledger ledger;
  {
    Frame frame({.allocator = ledger.allocator()});
    const FrameReport report = scene.world.build(flat_view(), {scene.memory}, frame);
    EXPECT_EQ(report.drawn, Throng::kInstances * Throng::kEmitters + Throng::kSorted);
    EXPECT_EQ(report.limits_met, 0U);
    EXPECT_GT(report.sort_bytes_needed, 8U << 20);
    EXPECT_GE(report.blocks, Throng::kInstances * Throng::kEmitters - 64);
    EXPECT_EQ(frame.materials().size(), 64 * Throng::kEmitters + 1);
    EXPECT_EQ(frame.lights().size(), Throng::kInstances);
    EXPECT_TRUE(std::ranges::is_sorted(frame.lights(), std::greater<>(),
                                       [](const PointLight& each) { return each.position[2]; }));
    for (std::size_t index = 0; index < Throng::kEmitters; ++index)
      EXPECT_EQ(frame.textures()[index].name, fmt::format("{}.png", index));
    EXPECT_TRUE(scene.memory == expected);
    const HeaderBlock* linked = frame.first();
    for (const HeaderBlock& block : frame.blocks())
      ASSERT_EQ(std::exchange(linked, block.next), &block);
    EXPECT_EQ(linked, nullptr);

    const std::size_t before = heap_allocations();
    const std::size_t grants = ledger.grants_left;
    EXPECT_EQ(scene.world.build(flat_view(), {scene.memory}, frame).drawn, report.drawn);
    EXPECT_EQ(ledger.grants_left, grants);
    EXPECT_EQ(heap_allocations(), before);
  }
  EXPECT_EQ(ledger.bytes, 0U);
  EXPECT_TRUE(scene.lines.empty());
}

TEST(FrameSizes, OneThatCannotGrowLosesOnlyWhatDoesNotFitAndSaysWhy) {
  Throng scene;
  Ledger ledger;
  Frame refused({.allocator = ledger.allocator()});
  ledger.grants_left = 0;
  Frame limited({.growth_limit = 100'000});
  for (Frame* frame : {&refused, &limited}) {
    const FrameReport report = scene.world.build(flat_view(), {scene.memory}, *frame);
    EXPECT_EQ(report.drawn + report.skipped,
              Throng::kInstances * Throng::kEmitters + Throng::kSorted);
    EXPECT_GT(report.drawn, 0U);
    EXPECT_EQ(report.limits_met, 1U << static_cast<int>(FrameLimit::Growth));
  }
  EXPECT_EQ(refused.blocks().size(), 4096U);
  EXPECT_EQ(refused.report().lights_skipped, Throng::kInstances - 256);
  ASSERT_EQ(scene.lines.size(), 1U);
  EXPECT_TRUE(scene.lines[0].starts_with("a frame could not grow"));
}

TEST(FrameSizes, ABlankFrameHasEachKindAndTextureOfItsEffectAndNoArea) {
  Playback playback(
      burst(1,
            "<Billboard texture='builtin:disc' blend='multiply'/>"
            "<Mesh mesh='builtin:cube' shadow='true'/><Trail texture='builtin:ring'/>"));
  std::vector<std::byte> vertices(1000, std::byte{1});
  std::vector<std::byte> indices(100, std::byte{1});
  Frame frame;
  ASSERT_TRUE(playback.world.build_blank(playback.effect, flat_view(), {vertices, indices}, frame));
  std::set<RecordKind> kinds;
  for (const HeaderBlock& block : frame.blocks()) kinds.insert(block.kind);
  EXPECT_EQ(kinds.size(), 4U);
  EXPECT_EQ(frame.textures().size(), 3U);
  EXPECT_EQ(std::ranges::count(vertices, std::byte{0}), 3 * 48 + 20 + 52 + 64);
  EXPECT_EQ(std::ranges::count(indices, std::byte{0}), 24);

  playback.world.build_blank(playback.effect, flat_view(), {vertices, indices}, frame,
                             {.casters_only = true});
  ASSERT_EQ(frame.blocks().size(), 1U);
  EXPECT_EQ(frame.first()->kind, RecordKind::Mesh);
  playback.world.build_blank(playback.effect, flat_view(), {}, frame);
  EXPECT_EQ(frame.report().skipped, 4U);
  EXPECT_EQ(playback.world.build_blank({}, flat_view(), {}, frame).error().code,
            ErrorCode::StaleHandle);
}

}  // namespace
}  // namespace mote::test::sizes_tests
