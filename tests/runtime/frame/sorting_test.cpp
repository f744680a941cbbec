// The order of records, within an emitter and across emitters, and what it costs in draw calls.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "runtime/src/frame/depth_sort.hpp"
#include "runtime/src/frame/gather.hpp"
#include "tests/support/drawn.hpp"
#include "tests/support/heap.hpp"

namespace mote::test::sorting_tests {
namespace {

std::vector<int> widths(const Drawn& drawn) {
  std::vector<int> found;
  for (const QuadRecord& quad : drawn.quads)
    found.push_back(static_cast<int>(std::lround(2 * glm::length(point(quad.right)))));
  return found;
}

// Of each quad and mesh, in the order of drawing, for a camera that looks down −Z.
std::vector<float> heights(const Drawn& drawn) {
  std::vector<float> found;
  std::size_t quad = 0;
  std::size_t mesh = 0;
  for (const HeaderBlock* block = drawn.frame().first(); block != nullptr; block = block->next) {
    for (std::size_t i = 0; i < block->count; ++i) {
      found.push_back(block->kind == RecordKind::Mesh ? drawn.meshes.at(mesh++).position[2]
                                                      : drawn.quads.at(quad++).center[2]);
    }
  }
  return found;
}

bool goes_far_to_near(const std::vector<float>& zs) {
  return std::ranges::adjacent_find(
             zs, [](float a, float b) { return b < a - std::abs(a) * 0x1p-18F; }) == zs.end();
}

TEST(RadixSort, MatchesAStableSortAtEveryCountAndKeyWidth) {
  std::mt19937 random(5);
  for (const std::size_t count : {0, 1, 32, 33, 1023, 1024, 3000}) {
    for (int bits = 0; bits <= 27; ++bits) {
      const std::uint32_t least = 12345;
      const std::uint32_t most = least + (1U << bits) - 1;
      std::vector<std::uint32_t> keys(count);
      for (std::uint32_t& key : keys) key = std::uniform_int_distribution(least, most)(random);
      std::vector<std::uint32_t> expected(count);
      std::iota(expected.begin(), expected.end(), 0U);
      std::ranges::stable_sort(expected, {}, [&](std::uint32_t index) { return keys[index]; });
      std::vector<std::uint32_t> order(count);
      std::vector<std::uint32_t> spare(count);
      sort_by_key(Workers({.isa = best_isa()}), {keys, least, most, order.data(), spare.data()});
      ASSERT_EQ(order, expected) << count << " keys of " << bits << " bits";
    }
  }
}

TEST(RadixSort, SortsOnlyTheListedKeysAndKeepsTheListsOrderAmongEquals) {
  std::mt19937 random(6);
  for (const auto& [count, all] : {std::pair<std::size_t, std::size_t>(1, 2),
                                   {32, 64},
                                   {33, 66},
                                   {3000, 6000},
                                   {3000, 3000}}) {
    for (const std::uint32_t most : {0U, 7U, 1U << 12, 1U << 25}) {
      std::vector<std::uint32_t> keys(all);
      for (std::uint32_t& key : keys) key = std::uniform_int_distribution(0U, most)(random);
      std::vector<std::uint32_t> order(keys.size());
      std::iota(order.begin(), order.end(), 0U);
      std::ranges::shuffle(order, random);
      order.resize(count);
      std::vector<std::uint32_t> expected = order;
      std::ranges::stable_sort(expected, {}, [&](std::uint32_t index) { return keys[index]; });
      std::vector<std::uint32_t> spare(keys.size());
      sort_by_key(Workers({.isa = best_isa()}), {keys, 0, most, order.data(), spare.data(), count});
      ASSERT_EQ(order, expected) << count << " keys up to " << most;
    }
  }
}

TEST(Gather, CopiesJustTheNamedRecordsToAnyPlaceInACacheLine) {
  constexpr std::size_t kRecords = 100;
  for (const RecordKind kind :
       {RecordKind::Billboard, RecordKind::Quad, RecordKind::Mesh, RecordKind::Strip}) {
    const std::size_t words = record_bytes(kind) / 4;
    std::vector<std::uint32_t> records(kRecords * words);
    std::iota(records.begin(), records.end(), 1U);
    for (const std::size_t count : {0, 1, 2, 31, 32, 33, 65, 100}) {
      std::vector<std::uint32_t> order(count);
      for (std::size_t at = 0; at < count; ++at)
        order[at] = static_cast<std::uint32_t>(at * 37 % kRecords);
      for (std::size_t start = 0; start < 16; ++start) {
        std::vector<std::uint32_t> expected(count * words + 32);
        for (std::size_t word = 0; word < count * words; ++word)
          expected[start + word] =
              static_cast<std::uint32_t>(1 + order[word / words] * words + word % words);
        for (const Isa isa : available_isas()) {
          for (const bool uncached : {false, true}) {
            std::vector<std::uint32_t> out(expected.size());
            gather_records({record_bytes(kind), reinterpret_cast<const std::byte*>(records.data()),
                            order, reinterpret_cast<std::byte*>(&out[start])},
                           isa, uncached);
            ASSERT_EQ(out, expected) << count << " of " << words << " words from " << start;
          }
        }
      }
    }
  }
}

// Strips go past the caches only on a 16-byte boundary.
TEST(Gather, AFrameThatIsLargeEnoughToStreamIsTheSameOnAnyBoundary) {
  Playback playback(burst(12000,
                          "<InitVelocity speed='1 .. 9' spread='180'/><Trail segments='2'/>"
                          "<Ribbon/><Billboard order='depth' aspect='2'/>"));
  playback.run(1);
  Frame frame;
  const auto built_at = [&](std::size_t offset) {
    std::vector<std::byte> vertices(8 << 20);
    std::vector<std::byte> indices(2 << 20);
    const FrameReport report = playback.world.build(
        flat_view(), {std::span(vertices).subspan(offset), std::span(indices).subspan(offset)},
        frame);
    EXPECT_GT(report.vertex_bytes, 3 << 20);
    EXPECT_EQ(report.skipped + report.unsorted, 0);
    return std::string(reinterpret_cast<const char*>(&vertices[offset]), report.vertex_bytes) +
           std::string(reinterpret_cast<const char*>(&indices[offset]), report.index_bytes);
  };
  EXPECT_TRUE(built_at(0) == built_at(4));
}

TEST(Order, EachAndItsReverse) {
  const std::vector<std::pair<std::string, std::vector<int>>> table = {
      {"", {1, 3, 5, 2, 4}},
      {"order='depth'", {1, 3, 5, 2, 4}},
      {"reverse='true'", {4, 2, 5, 3, 1}},
      {"order='oldestFirst'", {1, 2, 3, 4, 5}},
      {"order='oldestFirst' reverse='true'", {5, 4, 3, 2, 1}},
      {"order='newestFirst'", {5, 4, 3, 2, 1}},
      {"order='newestFirst' reverse='true'", {1, 2, 3, 4, 5}},
      {"order='depth' blend='additive'", {1, 3, 5, 2, 4}}};
  for (const auto& [attributes, expected] : table) {
    const std::string xml = burst(
        5,
        "<InitSize size='id + 1'/><Init name='position.z' value='mod(3 * id, 5) - 2'/><Billboard " +
            attributes + "/>");
    EXPECT_EQ(widths(Drawn(xml)), expected) << attributes;
    EXPECT_EQ(widths(Drawn(xml, Camera::look_at({0, 0, 30}, {}, {}))), expected) << attributes;
  }
}

TEST(Order, ByAgeHoldsAsParticlesDieAtRandomAcrossPages) {
  Playback playback(
      emitter("<Spawn rate='3000'/><InitSphere/><InitSize size='id'/><KillAge age='0.1 .. "
              "1'/><Billboard order='newestFirst'/>"));
  for (int step = 0; step < 8; ++step) {
    const std::vector<int> ids = widths(Drawn(playback.run(0.2).world));
    EXPECT_EQ(ids.size(), playback.counts().live);
    EXPECT_TRUE(std::ranges::is_sorted(ids, std::greater()));
  }
}

TEST(Order, EqualDepthsKeepTheOrderOfPlayAndBirthWhateverElseHappens) {
  const std::string flat =
      "<Burst count='40'/><InitRect size='9 9' rotation='90 0 0'/><Init name='position.z' "
      "value='0'/><KillAge age='9'/>";
  Playback playback(fmt::format(R"(<Effect><Param name="first" value="0"/>
      <Emitter>{0}<InitSize size="first + id"/></Emitter>
      <Emitter>{0}<InitSize size="first + 40 + id"/><Billboard texture="builtin:smoke"/></Emitter>
      <Emitter><Spawn rate="200"/><InitOBB size="9"/><InitVelocity velocity="-9 .. 9"/><InitSize size="999"/></Emitter></Effect>)",
                                flat));
  playback.world.set(playback.world.play(playback.effect, {.position = {2, 1, 0}}), "first", 80.0F);
  std::vector<int> expected(160);
  std::iota(expected.begin(), expected.end(), 0);
  for (int step = 0; step < 30; ++step) {
    const glm::dvec3 eye(step % 7, -step % 5, 20 + step * 3.3);
    std::vector<int> found = widths(
        Drawn(playback.run(0.05).world, Camera::look_at(eye, eye - glm::dvec3(0, 0, 1), {})));
    std::erase(found, 999);
    ASSERT_EQ(found, expected) << step;
  }
}

TEST(Order, EqualDepthsOfUnlikeKindsDoNotSwapWhenAnotherEmitterComesIntoView) {
  Playback playback(
      R"(<Effect><Emitter><Burst count="1"/><InitOBB center="40 0 -9" size="0"/></Emitter>
      <Emitter><Burst count="1"/><Mesh mesh="builtin:cube"/></Emitter><Emitter><Burst count="1"/></Emitter></Effect>)");
  for (const double x : {0, 20}) {
    Camera camera = flat_view();
    camera.position.x = x;
    const Drawn drawn(playback.start().world, camera);
    EXPECT_EQ(drawn.quads.size(), x == 0 ? 1U : 2U);
    const HeaderBlock* last = drawn.frame().first();
    while (last->next != nullptr) last = last->next;
    EXPECT_NE(last->kind, RecordKind::Mesh) << x;
  }
}

TEST(Order, EmittersThatAreApartGoFarthestFirst) {
  for (const std::string attributes : {"", "order='oldestFirst'"}) {
    Playback playback(burst(1, "<Billboard " + attributes + "/>"));
    for (const double z : {9, -20, 4, -7})
      playback.world.play(playback.effect, {.position = {0, 0, z}});
    EXPECT_EQ(heights(Drawn(playback.start().world)), (std::vector<float>{-20, -7, 0, 4, 9}));
  }
}

TEST(Order, OneEffectsUnsortedEmittersKeepTheirWrittenOrder) {
  Playback playback(R"(<Effect>
      <Emitter><Spawn rate="20"/><InitSphere/><InitSize size="1"/><Billboard order="oldestFirst"/></Emitter>
      <Emitter><Spawn rate="20"/><InitSphere/><InitSize size="2"/><Billboard order="oldestFirst"/></Emitter></Effect>)");
  for (int step = 0; step < 40; ++step) {
    const std::vector<int> found = widths(Drawn(playback.run(0.1).world));
    ASSERT_GE(found.size(), 4U);
    EXPECT_EQ(std::pair(found.front(), found.back()), std::pair(1, 2));
    EXPECT_TRUE(std::ranges::is_sorted(found));
  }
}

std::string cloud(int count, const std::string& drawing) {
  return fmt::format("<Emitter><Burst count='{}'/><InitSphere radius='9'/>{}</Emitter>", count,
                     drawing);
}

TEST(Order, KindsThatCannotShareADrawCallStillInterleaveExactly) {
  const Drawn drawn("<Effect>" + cloud(60, "") + cloud(30, "<Mesh mesh='builtin:cube'/>") +
                    cloud(30, "<Billboard blend='multiply'/>") + "</Effect>");
  EXPECT_EQ(heights(drawn).size(), 120U);
  EXPECT_TRUE(goes_far_to_near(heights(drawn)));
}

TEST(DrawCalls, StayFewWhenThousandsOfUnlikeKindsInterleave) {
  const Drawn drawn("<Effect>" + cloud(3000, "") + cloud(3000, "<Mesh mesh='builtin:cube'/>") +
                    "</Effect>");
  EXPECT_EQ(drawn.frame().report().drawn, 6000U);
  EXPECT_LE(drawn.frame().report().blocks, 48U);
}

TEST(DrawCalls, OneHoldsEightInterleavedTexturesAndANinthIsStillInOrder) {
  std::string emitters;
  for (int texture = 1; texture <= 9; ++texture) {
    emitters += cloud(20, fmt::format("<Billboard texture='{}.png' blend='{}'/>", texture,
                                      texture % 2 == 0 ? "additive" : "alpha"));
    const Drawn drawn("<Effect>" + emitters + "</Effect>");
    EXPECT_TRUE(goes_far_to_near(heights(drawn)));
    EXPECT_EQ(drawn.frame().report().blocks == 1, texture <= 8);
  }
}

TEST(DrawCalls, TwoThousandSmokeAndFlameInstancesTakeAtMostFour) {
  Playback playback(R"(<Effect>
      <Emitter><Spawn rate="20"/><InitVelocity speed="1" spread="20"/><InitSize size="0.8"/><InitRotation rotation="0 .. 360"/>
        <Billboard texture="builtin:smoke" lit="true"/></Emitter>
      <Emitter><Spawn rate="20"/><InitVelocity speed="1" spread="20"/><Billboard blend="additive"/></Emitter></Effect>)");
  for (int i = 1; i < 2000; ++i) {
    const int row = i / 50;
    playback.world.play(playback.effect, {.position = {i % 50 - 25, 0, -row}});
  }
  const Drawn drawn(playback.run(0.5, 10).world, Camera::look_at({0, 5, 60}, {0, 5, 0}, {}));
  EXPECT_EQ(drawn.frame().report().drawn, playback.world.stats().particles.live);
  EXPECT_GE(drawn.frame().report().drawn, 36000U);
  EXPECT_LE(drawn.frame().report().blocks, 4U);
  EXPECT_TRUE(goes_far_to_near(heights(drawn)));
}

TEST(SortMemory, TooLittleDrawsEverythingUnsortedAndSaysHowMuchIsEnough) {
  Playback playback("<Effect>" + cloud(500, "") + "</Effect>");
  std::vector<std::byte> vertices(1 << 16);
  Frame small({.sort_bytes = 1000});
  const FrameReport& report = playback.start().world.build(flat_view(), {vertices}, small);
  EXPECT_EQ(report.drawn, 500U);
  EXPECT_EQ(report.unsorted, 500U);
  EXPECT_EQ(report.sort_bytes_needed, 500 * (sizeof(BillboardRecord) + 12));

  Frame enough({.sort_bytes = report.sort_bytes_needed});
  const std::size_t allocations = heap_allocations();
  EXPECT_EQ(playback.world.build(flat_view(), {vertices}, enough).unsorted, 0U);
  EXPECT_EQ(heap_allocations(), allocations);
}

}  // namespace
}  // namespace mote::test::sorting_tests
