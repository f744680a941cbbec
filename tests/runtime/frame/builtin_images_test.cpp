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

TEST(BuiltinImages, EveryTileShowsSomethingAndNoneIsCutOffAtItsEdge) {
  for (const std::string_view name : kBuiltinTextures) {
    if (name == "builtin:square" || name == "builtin:disc") continue;  // they reach their edges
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
