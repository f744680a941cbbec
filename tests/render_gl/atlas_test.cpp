// Which part of a texture each pixel shows.

#include <fmt/format.h>

#include "tests/support/studio.hpp"

namespace mote::test::atlas_tests {
namespace {

using glm::dvec2;

using Atlas = Studio;
MOTE_TEST_ON_GL_AND_ES(Atlas);

// Each texel's red and green are its own u and v.
std::uint32_t coordinates() {
  return Canvas::upload(image_of(256, [](dvec2 uv) { return Rgba(uv, 0, 1); }));
}

TEST_P(Atlas, TilesDivideAFourCornerRegionBilinearly) {
  renderer.set_texture("uv", coordinates());
  const dvec2 top_left(0.3, 0.1);
  const dvec2 bottom_left(0.1, 0.8);
  const dvec2 bottom_right(0.9, 0.95);
  const dvec2 top_right(0.7, 0.25);
  double worst = 0;
  for (const glm::ivec2 tiles : {glm::ivec2(1, 1), {3, 2}}) {
    for (int tile = 0; tile < tiles.x * tiles.y; ++tile) {
      draw(
          fmt::format("<InitSize size='64'/><Billboard texture='uv' uv='0.3 0.1 0.1 0.8 0.9 0.95 "
                      "0.7 0.25' tiles='{} {}' frames='{}'/>",
                      tiles.x, tiles.y, tile));
      Picture expected;
      for (int y = kSide - 1; y >= 0; --y) {
        for (int x = 0; x < kSide; ++x) {
          const dvec2 in_region =
              (dvec2(glm::ivec2(tile % tiles.x, tile / tiles.x)) + dvec2(x + 0.5, y + 0.5) / 64.0) /
              dvec2(tiles);
          expected.emplace_back(
              glm::mix(glm::mix(top_left, top_right, in_region.x),
                       glm::mix(bottom_left, bottom_right, in_region.x), in_region.y),
              0, 1);
        }
      }
      EXPECT_LE(greatest_difference(picture, expected), kTolerance)
          << "tile " << tile << " of " << tiles.x * tiles.y;
      worst = std::max(worst, greatest_difference(picture, expected));
    }
  }
  RecordProperty("worst", std::to_string(worst * 255));
}

TEST_P(Atlas, ARectangleMayBeFlipped) {
  renderer.set_texture("uv", coordinates());
  draw("<InitSize size='64'/><Billboard texture='uv' uv='0.75 0.5 0.25 1'/>");
  expect_pixel(-32, 31, {0.75 - 0.25 / 64, 0.5 + 0.25 / 64, 0});
  expect_pixel(31, -32, {0.25 + 0.25 / 64, 1 - 0.25 / 64, 0});
}

// Neighbours differ widely, so that any bleeding shows.
Rgba tile_color(int column, int row) {
  return {column * 7 % 16 / 15.0, row * 7 % 16 / 15.0, (column + row) % 2, 1};
}

std::uint32_t sheet_of_256() {
  return Canvas::upload(image_of(32, [](dvec2 uv) {
    return tile_color(static_cast<int>(uv.x * 16), static_cast<int>(uv.y * 16));
  }));
}

TEST_P(Atlas, EachOf256TilesFillsItsParticleToTheCorners) {
  renderer.set_texture("sheet", sheet_of_256());
  draw(burst(256,
             "<InitSize size='4'/><Init name='position' value='vec3(4 * mod(id, 16) - 30, 4 * "
             "floor(id / 16) - 30, 0)'/><Billboard texture='sheet' tiles='16 16' frame='id'/>"));
  Picture expected;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) expected.push_back(tile_color(x / 4, y / 4));
  }
  EXPECT_LE(greatest_difference(picture, expected), kTolerance);
}

TEST_P(Atlas, ACrossFadeMixesTwoTilesOfEveryKind) {
  renderer.set_texture("sheet", sheet_of_256());
  for (const char* op :
       {"Billboard", "Mesh mesh='builtin:cube'", "Beam from='-9 0 0' to='9 0 0'"}) {
    SCOPED_TRACE(op);
    draw(
        fmt::format("<InitSize size='20'/><{} texture='sheet' tiles='16 16' frames='18 255' "
                    "frame='0.25' crossFade='true'/>",
                    op));
    expect_pixel(1, 2, glm::mix(tile_color(2, 1), tile_color(15, 15), 0.25));
  }
}

TEST_P(Atlas, SixtyFourVariantsShowTheirOwnRegionsInOneDrawCall) {
  renderer.set_texture("sheet", sheet_of_256());
  std::string variants;
  for (int row = 0; row < 8; ++row) {
    for (int column = 0; column < 8; ++column) {
      variants +=
          fmt::format("<Variant weight='id == {} ? 1 : 0' uv='{} {} {} {}'/>", 8 * row + column,
                      column / 16.0, row / 16.0, (column + 1) / 16.0, (row + 1) / 16.0);
    }
  }
  // The first emitter takes a material, so that the variants' run on into the table's second row.
  draw(
      "<Effect><Emitter><Burst count='1'/></Emitter><Emitter><Burst count='64'/><InitSize "
      "size='8'/>"
      "<Init name='position' value='vec3(8 * mod(id, 8) - 28, 8 * floor(id / 8) - 28, 1)'/>" +
      variants + "<Billboard texture='sheet'/></Emitter></Effect>");
  for (int i = 0; i < 64; ++i)
    expect_pixel(i % 8 * 8 - 28, i / 8 * 8 - 28, tile_color(i % 8, i / 8));
  EXPECT_EQ(renderer.stats().draw_calls, 1U);
}

TEST_P(Atlas, TenEmittersShowTheirOwnTexturesInTwoDrawCalls) {
  std::string emitters;
  for (int i = 0; i < 10; ++i) {
    supply(std::to_string(i), tile_color(i, 3));
    emitters += fmt::format(
        "<Emitter><Burst count='1'/><InitSize size='4'/><InitOBB center='{} 0 0' "
        "size='0'/><Billboard texture='{}'/></Emitter>",
        6 * i - 28, i);
  }
  draw("<Effect>" + emitters + "</Effect>");
  for (int i = 0; i < 10; ++i) expect_pixel(6 * i - 28, 0, tile_color(i, 3));
  EXPECT_EQ(renderer.stats().draw_calls, 2U);
}

TEST_P(Atlas, AMissingTextureIsMagentaAndReportedUntilItIsSupplied) {
  const std::string ops = "<InitSize size='32'/><Billboard texture='none.png'/>";
  draw(ops);
  expect_pixel(8, 8, {1, 0, 1});
  EXPECT_EQ(renderer.stats().missing_textures, 1U);
  EXPECT_EQ(renderer.stats().missing_texture, "none.png");
  supply("none.png", {0, 1, 0, 1});
  draw(ops);
  expect_pixel(8, 8, {0, 1, 0});
  EXPECT_EQ(renderer.stats().missing_textures, 1U);
  renderer.set_texture("none.png", 0);
  draw(ops);
  expect_pixel(8, 8, {1, 0, 1});
}

}  // namespace
}  // namespace mote::test::atlas_tests
