// The order of layers, and within one, of what is opaque, the decals and the rest.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/support/drawn.hpp"
#include "tests/support/heap.hpp"

namespace mote::test::layers_tests {
namespace {

// One particle, which is known by its size.
std::string dot(int size, double z, const std::string& drawing) {
  return fmt::format(
      "<Emitter><Burst count='1'/><InitSize size='{}'/><Init name='position.z' value='{}'/>{}"
      "</Emitter>",
      size, z, drawing);
}

// Of the quads and decals, in the order of drawing.
std::vector<int> sizes(const Drawn& drawn) {
  std::vector<int> found;
  std::size_t quad = 0;
  std::size_t decal = 0;
  for (const HeaderBlock& block : drawn.frame().blocks()) {
    for (std::size_t i = 0; i < block.count; ++i) {
      const float* right = block.kind == RecordKind::Decal ? drawn.decals.at(decal++).axes.data()
                                                           : drawn.quads.at(quad++).right.data();
      found.push_back(static_cast<int>(std::lround(2 * std::hypot(right[0], right[1], right[2]))));
    }
  }
  return found;
}

TEST(Layers, TheLowerIsDrawnFirstWhateverItsDepthAndBlend) {
  const Drawn drawn("<Effect>" + dot(5, -9, "<Billboard layer='7' blend='additive'/>") +
                    dot(4, 2, "<Billboard/>") + dot(3, 1, "<Billboard blend='multiply'/>") +
                    dot(2, 9, "<Billboard layer='-1' order='newestFirst'/>") +
                    dot(1, 8, "<Billboard layer='-1'/>") + "</Effect>");
  EXPECT_EQ(sizes(drawn), (std::vector{1, 2, 3, 4, 5}));
}

TEST(Layers, EachHasWhatIsOpaqueAndThenItsDecalsAndThenTheRest) {
  const Drawn drawn(
      "<Effect>" + dot(6, -9, "<Billboard layer='1'/>") + dot(5, 0, "<Decal layer='1'/>") +
      dot(4, 9, "<Billboard layer='1' blend='opaque'/>") + dot(3, -9, "<Billboard/>") +
      dot(2, 0, "<Decal/>") + dot(1, 9, "<Billboard blend='opaque'/>") + "</Effect>");
  EXPECT_EQ(sizes(drawn), (std::vector{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(drawn.frame().blocks()[0].pass, Pass::Opaque);
}

TEST(Layers, ABuildMayTakeARangeOfThem) {
  Playback playback("<Effect>" + dot(1, 0, "<Billboard layer='-2'/>") + dot(2, 0, "<Billboard/>") +
                    dot(3, 0, "<Billboard layer='1'/>") + dot(4, 0, "<Decal layer='5'/>") +
                    "</Effect>");
  const auto sizes_with = [&](const BuildOptions& options) {
    return sizes(Drawn(playback.start().world, flat_view(), options));
  };
  EXPECT_EQ(sizes_with({.highest_layer = -1}), (std::vector{1}));
  EXPECT_EQ(sizes_with({.lowest_layer = 0, .highest_layer = 1}), (std::vector{2, 3}));
  EXPECT_EQ(sizes_with({.lowest_layer = 2}), (std::vector{4}));
}

TEST(Layers, AViewDrawsTheInstancesAndLightsThatShareABitWithIt) {
  Playback playback(burst(1, "<Billboard shadow='true'/><Light/>"));
  for (std::uint32_t layers = 0; layers < 16; ++layers)  // enough to share pages
    playback.world.play(playback.effect, {.layers = layers});
  for (const auto& [layers, count] : {std::pair(kAllLayers, 16U), {1, 9}, {6, 12}, {0, 0}}) {
    const Drawn drawn(playback.start().world, flat_view(), {.layers = layers});
    EXPECT_EQ(drawn.quads.size(), count);
    EXPECT_EQ(drawn.frame().lights().size(), count);
    EXPECT_EQ(
        Drawn(playback.world, flat_view(), {.casters_only = true, .layers = layers}).quads.size(),
        count);
  }
}

TEST(Layers, WhatIsOpaqueIsSortedOnlyInABuildThatAsks) {
  Playback playback("<Effect>" + dot(1, 3, "<Billboard blend='opaque'/>") +
                    dot(2, 1, "<Billboard blend='opaque'/>") + dot(3, 2, "<Billboard/>") +
                    "</Effect>");
  for (const bool sorts : {false, true, false}) {
    EXPECT_EQ(sizes(Drawn(playback.start().world, flat_view(), {.sort_opaque = sorts})),
              (sorts ? std::vector{2, 3, 1} : std::vector{1, 2, 3}));
  }
}

// The kinds change 180 times, and the particles move over each other.
TEST(Layers, FlatEffectsGoByDepthThenPlayThenEmitterThenBirthInEveryFrame) {
  std::string xml = "<Effect>";
  for (int first = 1; const char* blend : {"alpha", "opaque", "multiply", "additive"}) {
    xml += fmt::format(
        "<Emitter><Burst count='3'/><InitSize size='size0 + {} + id'/><InitVelocity velocity='-9 "
        "-9 0 .. 9 9 0'/>"
        "<Billboard blend='{}'/></Emitter>",
        std::exchange(first, first + 3), blend);
  }
  Playback playback(xml.insert(8, "<Param name='size0' value='0'/>") + "</Effect>", kWholeSteps,
                    {.layers = 0});
  std::vector<int> expected;
  for (int index = 0; index < 60; ++index) {
    // The odd ones are farther.
    const int place = index / 2 + (index % 2 == 0 ? 30 : 0);
    const InstanceId instance =
        playback.world.play(playback.effect, {.position = {index % 7, index % 5, -(index % 2)}});
    ASSERT_TRUE(playback.world.set(instance, "size0", 12.0F * static_cast<float>(place)));
    for (int each = 1; each <= 12; ++each) expected.push_back(12 * index + each);
  }
  for (int frame = 0; frame < 5; ++frame)
    ASSERT_EQ(sizes(Drawn(playback.wait(0.1).world, flat_view(), {.sort_opaque = true})), expected);
}

TEST(Layers, InAFlatWorldAllThatAnInstanceDrawsIsAtItsDepth) {
  // The sprites lean out of the plane, by more the larger they are.
  Playback playback("<Effect>" + dot(2, 0, "<Billboard/>") + dot(9, 0, "<Sprite normal='0 1 1'/>") +
                        dot(4, 0, "<Billboard blend='opaque'/>") +
                        dot(3, 0, "<Billboard blend='multiply'/>") + "</Effect>",
                    {.flat = true}, {.layers = 0});
  std::vector<int> expected;
  for (int index = 0; index < 50; ++index) {
    // The last is the farthest, and twice as large.
    playback.world.play(playback.effect, {.position = {index % 3, 0, index == 49 ? -0.5 : 0},
                                          .scale = index == 49 ? 2.0F : 1.0F});
    const int scale = index == 0 ? 2 : 1;
    expected.insert(expected.end(), {2 * scale, 9 * scale, 4 * scale, 3 * scale});
  }
  const Drawn drawn(playback.start().world);
  EXPECT_EQ(sizes(drawn), expected);
  EXPECT_GT(drawn.frame().depths().farthest, 0.5 + 9 / std::sqrt(2.0));
}

TEST(Layers, ManyFlatDistortionsFollowTheRestWhichKeepsItsOrder) {
  for (const std::string order : {"depth", "oldestFirst"}) {
    Playback playback("<Effect>" + dot(1, 0, "<Billboard/>") +
                      dot(3, 0,
                          "<Billboard blend='distort' order='" + order +
                              "'><Pixel distort='0.1 0'/></Billboard>") +
                      dot(2, 0, "<Billboard blend='multiply'/>") + "</Effect>");
    std::vector<int> expected = {1, 2};
    for (int index = 1; index < 300; ++index) {
      playback.world.play(playback.effect);
      expected.insert(expected.end(), {1, 2});
    }
    expected.resize(900, 3);
    const Drawn drawn(playback.start().world);
    EXPECT_EQ(sizes(drawn), expected);
    EXPECT_EQ(std::ranges::count(drawn.frame().blocks(), Pass::Distorting, &HeaderBlock::pass), 1);
  }
}

TEST(Layers, HoldAcrossInstancesAndEachIsSortedByItself) {
  Playback playback("<Effect>" + dot(3, 0, "<Billboard layer='2'/>") + dot(1, 0, "<Billboard/>") +
                    dot(2, 0, "<Billboard layer='1'/>") + "</Effect>");
  std::mt19937 random(1);
  for (int i = 1; i < 100; ++i)
    playback.world.play(playback.effect, {.position = {0, 0, static_cast<double>(random() % 40)}});
  const Drawn drawn(playback.start().world);
  ASSERT_EQ(drawn.quads.size(), 300U);
  EXPECT_TRUE(std::ranges::is_sorted(drawn.quads, {}, [](const QuadRecord& quad) {
    return std::pair(quad.right[0], quad.center[2]);
  }));
  EXPECT_EQ(drawn.frame().report().blocks, 1U);

  Frame frame;
  std::vector<std::byte> vertices(1 << 16);
  const std::size_t allocations = heap_allocations();
  EXPECT_EQ(playback.world.build(flat_view(), {vertices}, frame).drawn, 300U);
  EXPECT_EQ(heap_allocations(), allocations);
}

TEST(Layers, WhatIsOpaqueTakesOneCallForEachKindAmongSmoke) {
  Playback playback("<Effect>" + dot(1, 0, "<Mesh mesh='builtin:cube' blend='opaque'/>") +
                    dot(1, 0, "<Billboard/>") +
                    dot(1, 0, "<Sprite blend='opaque' order='depth'/>") + "</Effect>");
  for (int z = 1; z < 30; ++z) playback.world.play(playback.effect, {.position = {0, 0, z}});
  const Drawn drawn(playback.start().world);
  ASSERT_EQ(drawn.frame().report().blocks, 3U);
  EXPECT_EQ(drawn.frame().blocks()[1].pass, Pass::Opaque);
  EXPECT_EQ(drawn.frame().blocks()[2].pass, Pass::Blended);
}

TEST(Layers, DecalsKeepTheOrderOfPlayAndBirthFromEverySideUnlessTheyAskForDepth) {
  for (const std::string attributes : {"", "blend='opaque'", "order='depth'"}) {
    Playback playback(
        burst(2,
              "<InitSize size='first + id'/><Init name='position.z' value='id'/><Decal " +
                  attributes + "/>",
              "<Param name='first' value='1'/>"));
    playback.world.set(playback.world.play(playback.effect, {.position = {0, 0, 2}}), "first",
                       3.0F);
    World& world = playback.start().world;
    EXPECT_EQ(sizes(Drawn(world, Camera::look_at({0, 5, 20}, {}, {}))), (std::vector{1, 2, 3, 4}));
    EXPECT_EQ(sizes(Drawn(world, Camera::look_at({0, 5, -20}, {}, {}))),
              attributes == "order='depth'" ? (std::vector{4, 3, 2, 1}) : (std::vector{1, 2, 3, 4}))
        << attributes;
  }
}

TEST(Layers, ADistortionGoesBetweenTheAdditiveParticlesBehindAndBeforeIt) {
  const Drawn drawn(
      "<Effect>" + dot(2, 0.5, "<Billboard blend='distort'><Pixel distort='0.01 0'/></Billboard>") +
      "<Emitter><Burst count='2'/><InitSize size='3 - 2 * id'/>"
      "<Init name='position.z' value='1 - id'/><Billboard blend='additive'/></Emitter></Effect>");
  EXPECT_EQ(sizes(drawn), (std::vector{1, 2, 3}));
  ASSERT_EQ(drawn.frame().report().blocks, 3U);
  EXPECT_EQ(drawn.frame().blocks()[1].pass, Pass::Distorting);
}

}  // namespace
}  // namespace mote::test::layers_tests
