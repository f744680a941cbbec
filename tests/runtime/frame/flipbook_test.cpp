// Which tile each particle shows, and which variant it is.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "tests/support/drawn.hpp"

namespace mote::test::flipbook_tests {
namespace {

using Tiles = std::vector<int>;

// What one particle shows at birth and after each step.
std::vector<Paint> paints(const std::string& ops, int count, double fps) {
  Playback playback(burst(1, ops));
  std::vector<Paint> shown = {Drawn(playback.start().world).quads.at(0).paint};
  while (std::ssize(shown) < count)
    shown.push_back(Drawn(playback.run(1 / fps, fps).world).quads.at(0).paint);
  return shown;
}

void expect_tiles(const std::string& ops, double fps, const Tiles& expected) {
  Tiles shown;
  for (const Paint& paint : paints(ops, static_cast<int>(expected.size()), fps))
    shown.push_back(paint.tile);
  EXPECT_EQ(shown, expected) << ops;
}

TEST(Flipbook, RangesRunEitherWayAndTheListLoops) {
  expect_tiles("<Billboard tiles='8 4' frames='0-16 20 19 18 17 31-21' fps='30'/>", 30,
               {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                20, 19, 18, 17, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 0,  1});
}

TEST(Flipbook, NumbersPastTheLastTileWrap) {
  expect_tiles("<Billboard tiles='3 2' frames='4-7, 13 600' fps='10'/>", 10, {4, 5, 0, 1, 1, 0, 4});
  expect_tiles("<Billboard tiles='3 2' frames='9'/>", 1, {3, 3});
}

TEST(Flipbook, ABuiltinOneBringsItsTilesUnlessTheOpDividesItItself) {
  const std::string op = "<InitRotation rotation='9'/><Billboard frame='21' texture='builtin:";
  expect_tiles(op + "Flame'/>", 1, {21});
  expect_tiles(op + "cloud'/>", 1, {21 % 16});
  expect_tiles(op + "cloud' tiles='3 2'/>", 1, {21 % 6});
  expect_tiles(op + "cloud' uv='0 0 0.25 0.25'/>", 1, {0});
  expect_tiles(op + "ring'/>", 1, {0});
}

TEST(Flipbook, PlaysAll256TilesOnTheirExactFrames) {
  Tiles all;
  for (int frame = 0; frame < 260; ++frame) all.push_back(frame % 256);
  expect_tiles("<Billboard tiles='16 16' fps='60'/>", 60, all);
}

TEST(Flipbook, PlaysOnceOverTheLifeByDefault) {
  expect_tiles("<KillAge age='2'/><Billboard tiles='4 4' frames='5-8'/>", 4,
               {5, 5, 6, 6, 7, 7, 8, 8});
}

TEST(Flipbook, TakesOneTimeForAllFramesOrOneForEach) {
  expect_tiles("<Billboard tiles='3 1' frameTime='0.2'/>", 10, {0, 0, 1, 1, 2, 2, 0, 0, 1});
  expect_tiles("<Billboard tiles='4 1' frames='3 0 2' frameTime='0.1 0.3 0.2'/>", 10,
               {3, 0, 0, 0, 2, 2, 3, 0, 0, 0, 2, 2, 3});
}

TEST(Flipbook, FollowsAnExpressionOrRunsBackwards) {
  expect_tiles("<Billboard tiles='4 2' frames='4-7' frame='age * age'/>", 1, {4, 5, 4, 5});
  expect_tiles("<Billboard tiles='4 1' fps='-1'/>", 2.5, {0, 3, 3, 2, 2});
}

TEST(Flipbook, CrossFadesIntoTheListsNextFrameAndHoldsTheLastOfALife) {
  const std::vector<Paint> looped =
      paints("<Billboard tiles='4 2' frames='6 2' fps='1' crossFade='true'/>", 8, 4);
  const std::vector<Paint> once =
      paints("<KillAge age='2'/><Billboard tiles='4 2' frames='6 2' crossFade='true'/>", 8, 4);
  for (int step = 0; step < 8; ++step) {
    EXPECT_EQ(looped[step].tile, step < 4 ? 6 : 2);
    EXPECT_EQ(looped[step].next_tile, step < 4 ? 2 : 6);
    EXPECT_NEAR(looped[step].fade, 255 * (step % 4) / 4.0, 0.6);
    EXPECT_EQ(once[step].next_tile, 2);
  }
}

TEST(Flipbook, ARandomStartIsUniformAndThenPlaysInOrder) {
  for (const std::string timing : {"fps='1'", "frameTime='1'", ""}) {
    SCOPED_TRACE(timing);
    Playback playback(burst(4000,
                            "<KillAge age='4'/><Billboard tiles='8 1' frames='2-5' "
                            "order='oldestFirst' randomStart='true' " +
                                timing + "/>"));
    const Drawn before(playback.run(0.5, 2).world);
    const Drawn after(playback.run(1, 2).world);
    std::map<int, int> counts;
    int in_order = 0;
    for (std::size_t i = 0; i < 4000; ++i) {
      const int tile = before.quads.at(i).paint.tile;
      ++counts[tile];
      in_order += after.quads.at(i).paint.tile == (tile == 5 ? 2 : tile + 1) ? 1 : 0;
    }
    EXPECT_GE(in_order, 3998) << "but for a start within rounding of a frame's edge";
    for (int tile = 2; tile <= 5; ++tile) EXPECT_NEAR(counts[tile], 1000, 110);  // 4σ
  }
}

TEST(Variants, ArePickedByWeightAndKeepTheirOwnRegionsAndValuesInOneDrawCall) {
  Playback playback(burst(8000, R"(<InitSize size="2"/>
      <Variant weight="1" uv="0 0 0.5 0.5" lit="true"><InitColor color="1 0 0"/></Variant>
      <Variant weight="0"><InitSize size="99"/></Variant>
      <Variant weight="3" uv="0.5 0 1 1" tiles="2 4" fps="10" softness="2"><InitSize size="4"/><ForceField force="0 8 0"/></Variant>
      <Variant weight="4"><KillAge age="0.75"/></Variant>
      <Billboard uv="0 0.5 0.5 1"/>)"));
  const Drawn drawn(playback.run(0.5).world);
  EXPECT_EQ(drawn.frame().report().blocks, 1U);

  struct Kind {
    Material material;
    double size, height, green;
    int tile, lit, expected;
    int count = 0;
  };
  std::vector<Kind> kinds = {{{{{0, 0, 0, 0.5, 0.5, 0.5, 0.5, 0}}}, 2, 0, 0, 0, 255, 1000},
                             {{{{0.5, 0, 0.5, 1, 1, 1, 1, 0}, 2, 4}, 2}, 4, 1, 1, 5, 0, 3000},
                             {{{{0, 0.5, 0, 1, 0.5, 1, 0.5, 0.5}}}, 2, 0, 1, 0, 0, 4000}};
  for (const QuadRecord& quad : drawn.quads) {
    const auto kind =
        std::ranges::find(kinds, drawn.frame().materials()[quad.paint.material], &Kind::material);
    ASSERT_NE(kind, kinds.end());
    ++kind->count;
    ASSERT_EQ(2 * quad.right[0], kind->size);
    ASSERT_NEAR(quad.center[1], kind->height, 1e-5);
    ASSERT_EQ(color_of(quad.paint).g, kind->green);
    ASSERT_EQ(quad.paint.tile, kind->tile);
    ASSERT_EQ(quad.paint.lit, kind->lit);
  }
  for (const Kind& kind : kinds) EXPECT_NEAR(kind.count, kind.expected, 180);  // 4σ
  EXPECT_EQ(playback.run(0.5).counts().died, static_cast<std::uint64_t>(kinds[2].count));
}

TEST(Variants, AStaticOneMaySitBesideAnAnimatedDefault) {
  const Drawn drawn(Playback(burst(2, R"(<Variant weight="1 - id" frames="7"/><Variant weight="id"/>
      <Billboard tiles="4 2" frames="0-3" fps="4" order="oldestFirst"/>)"))
                        .run(0.5)
                        .world);
  EXPECT_EQ(drawn.quads.at(0).paint.tile, 7);
  EXPECT_EQ(drawn.quads.at(1).paint.tile, 2);
}

}  // namespace
}  // namespace mote::test::flipbook_tests
