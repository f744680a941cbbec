#include "mote/builtin_images.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/noise.hpp>

#include "mote/material.hpp"
#include "runtime/src/textures/builtin_flipbooks.hpp"
#include "runtime/src/textures/builtin_patterns.hpp"

namespace mote::textures {
namespace {

// Texels each way.
constexpr int kSmall = 128;
constexpr int kMedium = 256;
constexpr int kLarge = 512;

glm::vec4 white(float alpha) { return {1, 1, 1, alpha}; }

// 1 in the middle, and level at 0 by the rim.
float bell(glm::vec2 point) {
  const float inside = std::max(1 - glm::dot(point, point), 0.0F);
  return inside * inside;
}

glm::vec4 soft(const Texel& texel) {
  const glm::vec2 point = texel.point;
  return white(bell(point) * std::exp(-1.5F * glm::dot(point, point)));
}

glm::vec4 square(const Texel& /*texel*/) { return white(1); }

glm::vec4 disc(const Texel& texel) {
  return white((1 - glm::length(texel.point)) * kSmall / 2 + 0.5F);
}

// A hot core in a halo, with four faint rays.
glm::vec4 spark(const Texel& texel) {
  const glm::vec2 point = texel.point;
  const float distance = glm::length(point);
  const float rays = std::exp(-22 * std::abs(point.x)) + std::exp(-22 * std::abs(point.y));
  return white(bell(point) * (std::exp(-22 * distance * distance) +
                              0.6F * std::exp(-3.5F * distance) + 0.3F * rays));
}

// A billowing puff, darker in its hollows.
glm::vec4 smoke(const Texel& texel) {
  const glm::vec2 point = texel.point;
  float billows = 0;
  for (int octave = 0; octave < 4; ++octave) {
    const auto scale = static_cast<float>(1 << octave);
    billows += glm::perlin(point * 1.7F * scale + glm::vec2(3.3F, 7.1F) * scale) / scale;
  }
  const float density = glm::smoothstep(0.0F, 1.0F, 1.05F - glm::length(point) + 0.45F * billows);
  const float shade = 0.86F + 0.18F * billows;
  return {shade, shade, shade, density * glm::smoothstep(0.0F, 0.25F, 1 - glm::length(point))};
}

float turns_of(glm::vec2 point) { return std::atan2(point.y, point.x) / glm::two_pi<float>(); }

// A wave front: sharp outside, with a streaked wake inside.
glm::vec4 ring(const Texel& texel) {
  const float radius = glm::length(texel.point);
  const float streaks = texel.noise.hills({4 * turns_of(texel.point), 0.3F * radius});
  const float behind = std::max(0.93F - radius, 0.0F);
  const float wake =
      0.6F * std::exp(-40 * behind) + (0.4F + 0.3F * streaks) * std::exp(-9 * behind);
  return white(wake * glm::smoothstep(0.3F, 0.6F, radius) *
               glm::smoothstep(0.0F, 0.06F, 0.98F - radius));
}

// A burst of rays of many lengths.
glm::vec4 flare(const Texel& texel) {
  const float radius = glm::length(texel.point);
  const float length = 0.68F + 0.4F * texel.noise.hills({7 * turns_of(texel.point), 0.2F});
  const float ray = std::max(1 - radius / length, 0.0F);
  return white(bell(texel.point) * (0.8F * ray * ray + 0.7F * std::exp(-14 * radius * radius)));
}

// Wisps that wind anticlockwise into a hollow middle.
glm::vec4 swirl(const Texel& texel) {
  const float radius = glm::length(texel.point);
  const glm::vec2 at(2 * turns_of(texel.point) + 0.8F * std::log(radius), 0.4F * radius);
  const float crest = 1 - std::min(1.8F * std::abs(texel.noise.hills(at)), 1.0F);
  const float patches = 0.75F + 0.7F * texel.noise.hills(0.3F * texel.point);
  return white(crest * crest * crest * patches * glm::smoothstep(0.05F, 0.6F, radius) *
               glm::smoothstep(0.0F, 0.3F, 0.98F - radius));
}

// Drops of many sizes in a thin mist, thickest in the middle.
glm::vec4 spray(const Texel& texel) {
  float drops = 0;
  for (const int cells : {4, 7, 12}) {
    const glm::vec2 scaled = texel.point * static_cast<float>(cells);
    const glm::ivec2 cell = glm::floor(scaled);
    const auto draw = [&](int use) { return random_fraction(cell.x, cell.y, 4 * cells + use); };
    const glm::vec2 center = glm::vec2(cell) + 0.25F + 0.5F * glm::vec2(draw(0), draw(1));
    if (draw(2) > bell(center * (1.1F / static_cast<float>(cells)))) continue;
    drops += glm::smoothstep(0.0F, 0.16F, 0.16F + 0.14F * draw(3) - glm::distance(scaled, center));
  }
  const float mist = 0.16F + 0.14F * texel.noise.hills(0.4F * texel.point);
  return white(drops + mist * bell(texel.point));
}

glm::vec4 checks(const Texel& texel) {
  const glm::vec2 point = texel.point;
  const float lit = (point.x < 0) == (point.y < 0) ? 1 : 0;
  return {lit, 0, lit, 1};
}

struct Recipe {
  glm::vec4 (*painter)(const Texel& texel);
  int side;
};

TextureImage paint(const Recipe& recipe, const Noises& noise, glm::ivec2 tiles) {
  TextureImage image = {recipe.side,
                        std::vector<std::uint8_t>(std::size_t{4} * recipe.side * recipe.side)};
  const glm::ivec2 tile_size = recipe.side / tiles;
  auto byte = image.pixels.begin();
  for (int row = 0; row < recipe.side; ++row) {
    for (int column = 0; column < recipe.side; ++column) {
      const glm::ivec2 tile = glm::ivec2(column, row) / tile_size;
      const glm::vec2 inside = glm::ivec2(column, row) - tile * tile_size;
      const glm::vec2 point =
          (2.0F * (inside + 0.5F) / glm::vec2(tile_size) - 1.0F) * glm::vec2(1, -1);
      const float phase =
          static_cast<float>(tile.y * tiles.x + tile.x) / static_cast<float>(tiles.x * tiles.y);
      const glm::vec4 color =
          glm::clamp(recipe.painter({point, phase, noise}), 0.0F, 1.0F) * 255.0F + 0.5F;
      for (glm::length_t i = 0; i < 4; ++i) *byte++ = static_cast<std::uint8_t>(color[i]);
    }
  }
  return image;
}

TextureImage paint_named(std::string_view name) {
  constexpr std::array<Recipe, kBuiltinTextures.size()> kRecipes = {{{soft, kSmall},
                                                                     {square, kSmall},
                                                                     {disc, kSmall},
                                                                     {spark, kSmall},
                                                                     {smoke, kSmall},
                                                                     {ring, kMedium},
                                                                     {flare, kMedium},
                                                                     {swirl, kMedium},
                                                                     {spray, kSmall},
                                                                     {paint_flame, kLarge},
                                                                     {paint_fireball, kLarge},
                                                                     {paint_cloud, kLarge},
                                                                     {paint_noise, kMedium},
                                                                     {paint_cells, kMedium},
                                                                     {paint_hexes, kMedium},
                                                                     {paint_flow, kSmall},
                                                                     {paint_bumps, kMedium}}};
  const auto index = static_cast<std::size_t>(std::ranges::find(kBuiltinTextures, name) -
                                              kBuiltinTextures.begin());
  const auto [columns, rows] = builtin_tiles(name);
  return paint(index < kRecipes.size() ? kRecipes[index] : Recipe{checks, kSmall}, Noises(),
               {columns, rows});
}

}  // namespace
}  // namespace mote::textures

mote::TextureImage mote::builtin_image(std::string_view name) {
  return textures::paint_named(name);
}
