// How many draw calls a frame takes, and what is kept of the order when they are few.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <sstream>

#include "tests/support/drawn.hpp"
#include "tests/support/heap.hpp"

namespace mote::test::draw_calls_tests {
namespace {

std::string cloud(int count, const std::string& ops, const std::string& shape = "radius='9'") {
  return fmt::format("<Emitter><Burst count='{}'/><InitSphere {}/>{}</Emitter>", count, shape, ops);
}

const std::string kCubes = "<Mesh mesh='builtin:cube'/>";

// A quad or a mesh, for a camera that looks down −Z.
struct Mark {
  RecordKind kind;
  Pass pass;
  glm::dvec3 place;
};

std::vector<Mark> marks(const Drawn& drawn) {
  std::vector<Mark> found;
  std::size_t quad = 0;
  std::size_t mesh = 0;
  for (const HeaderBlock& block : drawn.frame().blocks()) {
    for (std::size_t i = 0; i < block.count; ++i) {
      found.push_back({block.kind, block.pass,
                       point(block.kind == RecordKind::Mesh ? drawn.meshes.at(mesh++).position
                                                            : drawn.quads.at(quad++).center)});
    }
  }
  return found;
}

// The most metres by which one that is picked is drawn after a nearer one that is.
template <class Pick>
double worst_lateness(const std::vector<Mark>& all, Pick pick) {
  double nearest = -HUGE_VAL;
  double worst = 0;
  for (const Mark& mark : all) {
    if (!pick(mark)) continue;
    nearest = std::max(nearest, mark.place.z);
    worst = std::max(worst, nearest - mark.place.z);
  }
  return worst;
}

constexpr auto kEvery = [](const Mark&) { return true; };
constexpr double kOneKey = 64 * 0x1p-18;  // metres, at the farthest

std::size_t calls(const Drawn& drawn) { return drawn.frame().report().blocks; }

TEST(DrawCalls, AreAtMost48WithEachKindInItsOwnOrderUnlessTheExactOrderIsAskedFor) {
  Playback playback("<Effect>" + cloud(3000, "") + cloud(900, kCubes) + "</Effect>");
  const Drawn usual(playback.start().world);
  const std::vector<Mark> all = marks(usual);
  EXPECT_EQ(all.size(), 3900U);
  EXPECT_LE(calls(usual), 48U);
  EXPECT_LE(worst_lateness(all, [](const Mark& m) { return m.kind == RecordKind::Mesh; }), kOneKey);
  EXPECT_LE(worst_lateness(all, [](const Mark& m) { return m.kind != RecordKind::Mesh; }), kOneKey);
  // 24 even slices of a ball are 4.4 m deep at its poles, where they hold a 24th of it each.
  EXPECT_LE(worst_lateness(all, kEvery), 4.4);

  const Drawn exact(playback.world, flat_view(), {.exact_order = true});
  EXPECT_GT(calls(exact), 1000U);
  EXPECT_LE(worst_lateness(marks(exact), kEvery), kOneKey);
}

TEST(DrawCalls, GoWhereTheOrderShowsMost) {
  const std::string dust = "radius='9' center='-20 0 -20'";
  const std::string near = "radius='2' center='20 0 20'";
  const Drawn drawn("<Effect>" + cloud(2000, "<InitSize size='0.01'/>", dust) +
                    cloud(40, "<InitSize size='0.01'/>" + kCubes, dust) +
                    cloud(12, "<InitSize size='9'/>", near) +
                    cloud(12, "<InitSize size='9'/>" + kCubes, near) + "</Effect>");
  EXPECT_LE(calls(drawn), 48U);
  EXPECT_LE(worst_lateness(marks(drawn), [](const Mark& m) { return m.place.x > 0; }), kOneKey);
}

TEST(DrawCalls, KindsThatAreApartOnTheScreenTakeOneEach) {
  const Drawn drawn("<Effect>" + cloud(30, "", "radius='0.5' center='-9 0 0'") +
                    cloud(30, kCubes, "radius='0.5' center='9 0 0'") + "</Effect>");
  EXPECT_EQ(calls(drawn), 2U);
  EXPECT_EQ(drawn.frame().report().drawn, 60U);
}

TEST(DrawCalls, LayersThatMayBeDrawnInAnyOrderTakeOneForEachKind) {
  for (const std::string order : {"", "order='depth'", "order='newestFirst'"}) {
    const std::string ops = fmt::format(
        "<InitVelocity speed='3' spread='180'/><Billboard {0}/><Trail {0}/>"
        "<Mesh mesh='builtin:cube' {0}/><Streak texture='builtin:spark' {0}/><Ribbon {0}/>",
        "blend='additive' " + order);
    Playback playback("<Effect>" + cloud(300, ops) + cloud(300, ops) + "</Effect>");
    for (int z = 1; z < 9; ++z) playback.world.play(playback.effect, {.position = {0, 0, z}});
    EXPECT_EQ(calls(Drawn(playback.run(0.2).world)), 3U) << order;
  }
}

TEST(DrawCalls, DistortionsTakeAtMostFour) {
  for (const std::string order : {"", "order='oldestFirst'"}) {
    Playback playback(fmt::format("<Effect>{}{}</Effect>",
                                  cloud(1, "<InitSize size='20'/><Billboard " + order + "/>"),
                                  cloud(1, "<InitSize size='20'/><Billboard blend='distort' " +
                                               order + "><Pixel distort='0.01 0'/></Billboard>")));
    for (int z = 1; z < 30; ++z) playback.world.play(playback.effect, {.position = {0, 0, z}});
    const Drawn drawn(playback.start().world);
    EXPECT_EQ(drawn.frame().report().drawn, 60U);
    const auto copies =
        std::ranges::count(drawn.frame().blocks(), Pass::Distorting, &HeaderBlock::pass);
    EXPECT_TRUE(copies == 3 || copies == 4) << copies << order;
  }
}

// Each blend colour makes a kind.
std::string kinds(int count, int each) {
  std::string effect = "<Effect>";
  for (int kind = 0; kind < count; kind += 4) {
    std::string ops = "<InitSize size='9'/>";
    for (int op = kind; op < kind + 4; ++op) {
      ops += fmt::format(
          "<Billboard srcBlend='CONSTANT_COLOR' dstBlend='ONE_MINUS_SRC_ALPHA' "
          "blendColor='{} 0 0 1'/>",
          op / 1000.0);
    }
    effect += cloud(each, ops);
  }
  return effect + "</Effect>";
}

TEST(DrawCalls, NinetySixKindsAreSortedTogetherAndTakeFourEach) {
  Playback playback(kinds(96, 20));
  const Drawn exact(playback.start().world, flat_view(), {.exact_order = true});
  EXPECT_EQ(marks(exact).size(), 96U * 20);
  EXPECT_LE(worst_lateness(marks(exact), kEvery), kOneKey);
  const Drawn usual(playback.world);
  EXPECT_EQ(usual.frame().report().drawn, 96U * 20);
  EXPECT_LE(calls(usual), 4U * 96);
}

TEST(DrawCalls, KindsBeyondThoseAreStillAllDrawnEachInItsOwnOrder) {
  const Drawn drawn(kinds(160, 20));
  std::map<float, std::vector<float>> depths;
  std::size_t quad = 0;
  for (const HeaderBlock& block : drawn.frame().blocks()) {
    for (std::size_t i = 0; i < block.count; ++i)
      depths[block.blend.constant[0]].push_back(drawn.quads.at(quad++).center[2]);
  }
  EXPECT_EQ(depths.size(), 160U);
  for (const auto& [kind, own] : depths) {
    EXPECT_EQ(own.size(), 20U);
    EXPECT_TRUE(std::ranges::is_sorted(own)) << kind;
  }
}

std::string coins(const std::string& drawing) {
  return burst(12, "<InitVelocity speed='3 .. 5' spread='35'/><InitSize size='0.2'/>" + drawing +
                       "<Trail duration='0.12' blend='additive'/>");
}

TEST(DrawCalls, CoinsShareOneWithTheirTrailsUnlessTheyAreLit) {
  for (const std::string drawing : {"<Billboard/>", "<Sprite normal='1 1 1'/>"}) {
    Playback playback(coins(drawing));
    for (int frame = 0; frame < 30; ++frame) {
      const Drawn drawn(playback.run(0.05).world);
      const Drawn exact(playback.world, flat_view(), {.exact_order = true});
      ASSERT_EQ(calls(drawn), 1U);
      ASSERT_EQ(exact.quads.size(), 12U);
      ASSERT_EQ(drawn.segments.size(), exact.segments.size() + 12);
      ASSERT_LE(drawn.frame().report().vertex_bytes, drawn.frame().report().vertex_bytes_needed);
    }
  }
  EXPECT_EQ(Drawn(Playback(coins("<Billboard lit='0.1'/>")).run(0.5).world).quads.size(), 12U);
}

TEST(DrawCalls, CoinsStayQuadsInMemoryThatOnlyJustHoldsThem) {
  Playback playback(coins("<Billboard/>"));
  const FrameReport exact =
      Drawn(playback.run(0.5).world, flat_view(), {.exact_order = true}).frame().report();
  std::vector<std::byte> vertices(exact.vertex_bytes_needed);
  std::vector<std::byte> indices(exact.index_bytes_needed);
  Frame frame;
  const FrameReport& report = playback.world.build(flat_view(), {vertices, indices}, frame);
  EXPECT_EQ(report.drawn, exact.drawn);
  EXPECT_EQ(report.limits_met, 0U);
}

TEST(DrawCalls, TheBattleTakesAtMost50InEveryFrame) {
  World world({.memory_limit = 64 << 20});
  ASSERT_TRUE(world.add_collider({}));
  std::mt19937 random(1);
  const auto play = [&](EffectId effect) {
    const auto across = [&] { return static_cast<double>(random() % 1200) / 10 - 60; };
    world.play(effect, {.position = {across(), 1, across()}});
  };
  std::vector<std::pair<EffectId, int>> volleys;
  std::istringstream lines(read_text(project_path("bench/workloads/battle.scene")));
  std::string name;
  std::string how;
  for (int number = 0; lines >> name >> how >> number;) {
    const EffectId effect = *world.load(
        project_effect((name == "impact" ? "bench/workloads/" : "effects/") + name + ".xml"));
    if (how == "each_second") volleys.emplace_back(effect, number);
    for (int i = 0; how != "each_second" && i < number; ++i) play(effect);
  }
  const Camera camera = Camera::look_at({0, 40, 130}, {}, {.fov = 60, .aspect = 16.F / 9});
  tools::GrowingFrame memory;
  for (int tenth = 0; tenth < 25; ++tenth) {
    for (const auto& [effect, rate] : volleys) {
      for (int i = rate * tenth / 10; i < rate * (tenth + 1) / 10; ++i) play(effect);
    }
    world.update(0.1);
    memory.build(world, camera);
    EXPECT_LE(memory.frame().report().blocks, 50U) << tenth;
  }
  memory.build(world, camera, {.exact_order = true});
  EXPECT_GT(memory.frame().report().blocks, 1000U);
}

TEST(DrawCalls, OpsThatDrawOneMeshShareACopyOfIt) {
  Playback playback("<Effect>" + cloud(30, kCubes) + "</Effect>");
  playback.world.play(*playback.world.load(bytecode("<Effect>" + cloud(20, kCubes) + "</Effect>")));
  const Drawn drawn(playback.start().world);
  EXPECT_EQ(calls(drawn), 1U);
  EXPECT_EQ(drawn.frame().report().vertex_bytes, 36 * sizeof(MeshVertex) + 50 * sizeof(MeshRecord));
}

TEST(DrawCalls, PixelProgramsShareOneIfTheyAreEqualAndAreSortedAmongTheRest) {
  const auto faded = [](const std::string& by) {
    return cloud(10, "<InitSize size='20'/><Billboard><Pixel alpha='" + by + "'/></Billboard>");
  };
  EXPECT_EQ(calls(Drawn("<Effect>" + faded("uv.x") + faded("uv.x") + "</Effect>")), 1U);
  const Drawn mixed("<Effect>" + faded("uv.x") + faded("uv.y * age") +
                    cloud(10, "<InitSize size='20'/>") + "</Effect>");
  EXPECT_GT(calls(mixed), 3U);
  EXPECT_LE(worst_lateness(marks(mixed), kEvery), kOneKey);
}

TEST(DrawCalls, ArePlannedWithoutAllocating) {
  Playback playback("<Effect>" + cloud(3000, "") + cloud(900, kCubes) + "</Effect>");
  playback.start();
  std::vector<std::byte> vertices(1 << 20);
  Frame frame;
  const std::size_t allocations = heap_allocations();
  EXPECT_EQ(playback.world.build(flat_view(), {vertices}, frame).drawn, 3900U);
  EXPECT_EQ(heap_allocations(), allocations);
}

}  // namespace
}  // namespace mote::test::draw_calls_tests
