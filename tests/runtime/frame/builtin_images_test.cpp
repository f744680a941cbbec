// The textures that code makes.

#include "mote/builtin_images.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "mote/material.hpp"

namespace mote::test::builtin_images_tests {
namespace {

struct Tile {
  int width;
  int height;
  std::vector<int> alphas;
};

std::vector<Tile> tiles_of(std::string_view name) {
  const TextureImage image = builtin_image(name);
  const auto [columns, rows] = builtin_tiles(name);
  const int width = image.side / columns;
  const int height = image.side / rows;
  std::vector<Tile> tiles(std::size_t{columns} * rows, {width, height, {}});
  for (int texel = 0; texel < image.side * image.side; ++texel) {
    tiles[texel / image.side / height * columns + texel % image.side / width].alphas.push_back(
        image.pixels[4 * texel + 3]);
  }
  return tiles;
}

int difference(const Tile& a, const Tile& b) {
  int sum = 0;
  for (std::size_t i = 0; i < a.alphas.size(); ++i) sum += std::abs(a.alphas[i] - b.alphas[i]);
  return sum;
}

constexpr auto kPatterns = std::to_array<std::string_view>(
    {"builtin:noise", "builtin:cells", "builtin:hexes", "builtin:flow", "builtin:bumps"});

TEST(BuiltinImages, PatternsAreOpaqueAndRepeatWithNoSeam) {
  for (const std::string_view name : kPatterns) {
    const auto [side, pixels] = builtin_image(name);
    for (const bool across : {true, false}) {
      std::vector<int> changes(side);  // from each line of texels to the next
      for (int texel = 0; texel < side * side; ++texel) {
        const int next =
            across ? texel / side * side + (texel + 1) % side : (texel + side) % (side * side);
        changes[across ? texel % side : texel / side] +=
            std::abs(pixels[4 * texel] - pixels[4 * next]);
        ASSERT_EQ(pixels[4 * texel + 3], 255) << name;
      }
      EXPECT_GT(std::ranges::min(changes) + std::ranges::max(changes), 0) << name;
      EXPECT_LE(changes.back(), *std::max_element(changes.begin(), changes.end() - 1)) << name;
    }
  }
}

TEST(BuiltinImages, EveryTileShowsSomethingAndNoneIsCutOffAtItsEdge) {
  for (const std::string_view name : kBuiltinTextures) {
    if (name == "builtin:square" || name == "builtin:disc") continue;  // they reach their edges
    if (std::ranges::count(kPatterns, name) != 0) continue;
    for (const auto& [width, height, alphas] : tiles_of(name)) {
      EXPECT_GT(std::ranges::max(alphas), 100) << name;
      int edge = 0;
      for (int x = 0; x < width; ++x)
        edge = std::max({edge, alphas[x], alphas[(height - 1) * width + x]});
      for (int y = 0; y < height; ++y)
        edge = std::max({edge, alphas[y * width], alphas[y * width + width - 1]});
      EXPECT_LE(edge, 2) << name;
    }
  }
}

TEST(BuiltinImages, TheFlameMovesAndLoopsWithNoJump) {
  const std::vector<Tile> tiles = tiles_of("builtin:flame");
  std::vector<int> changes;
  for (std::size_t i = 1; i < tiles.size(); ++i)
    changes.push_back(difference(tiles[i - 1], tiles[i]));
  EXPECT_GT(std::ranges::min(changes), 0);
  EXPECT_LE(difference(tiles.back(), tiles.front()), std::ranges::max(changes));
}

}  // namespace
}  // namespace mote::test::builtin_images_tests
