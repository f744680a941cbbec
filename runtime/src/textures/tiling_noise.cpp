#include "runtime/src/textures/tiling_noise.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace mote::textures {
namespace {

// `cells` is a power of two.
glm::vec2 random_point(glm::ivec2 cell, int cells) {
  cell &= cells - 1;
  return {random_fraction(cell.x, cell.y, cells), random_fraction(cell.x, cell.y, cells + 1)};
}

// A dome over the nearest of one point in each cell.
float cell_noise(glm::vec2 point, int cells) {
  float nearest = 1;
  for (int neighbour = 0; neighbour < 9; ++neighbour) {
    const glm::ivec2 cell = glm::ivec2(point) + glm::ivec2(neighbour % 3 - 1, neighbour / 3 - 1);
    const glm::vec2 gap = glm::vec2(cell) + random_point(cell, cells) - point;
    nearest = std::min(nearest, glm::dot(gap, gap));
  }
  return 0.45F - 2 * nearest;
}

}  // namespace

float gradient_noise(glm::vec2 point, int cells) {
  const glm::ivec2 cell(point);
  const glm::vec2 inside = point - glm::vec2(cell);
  const auto slope = [&](int x, int y) {
    return glm::dot(4.0F * random_point(cell + glm::ivec2(x, y), cells) - 2.0F,
                    inside - glm::vec2(x, y));
  };
  const glm::vec2 eased = inside * inside * (3.0F - 2.0F * inside);
  return glm::mix(glm::mix(slope(0, 0), slope(1, 0), eased.x),
                  glm::mix(slope(0, 1), slope(1, 1), eased.x), eased.y);
}

float random_fraction(int a, int b, int salt) {
  std::uint32_t bits = 0;
  for (const int part : {a, b, salt}) {
    bits = (bits ^ static_cast<std::uint32_t>(part)) * 0x9E3779B1U + 0x7F4A7C15U;
    bits ^= bits >> 15;
  }
  return static_cast<float>(bits * 0x85EBCA6BU >> 8) * 0x1p-24F;
}

TilingNoise TilingNoise::hills() { return {gradient_noise, 4, 0.45F}; }

TilingNoise TilingNoise::billows() { return {cell_noise, 3, 0.45F}; }

void TilingNoise::work_out() const {
  values_.resize(std::size_t{kSide} * kSide);
  float weight = 1;
  for (int cells = 4; cells < 4 << octaves_; cells *= 2, weight *= falloff_) {
    for (int index = 0; index < kSide * kSide; ++index) {
      const glm::vec2 point = glm::ivec2(index % kSide, index / kSide) * cells;
      values_[index] += weight * octave_(point / float{kSide}, cells);
    }
  }
}

float TilingNoise::operator()(glm::vec2 point) const {
  if (values_.empty()) work_out();
  constexpr float kToPositive = 16;  // so that truncating rounds down
  const glm::vec2 scaled = (point + kToPositive) * float{kSide};
  const glm::ivec2 corner(scaled);
  const glm::vec2 inside = scaled - glm::vec2(corner);
  const auto at = [&](int x, int y) {
    return values_[((corner.y + y) & (kSide - 1)) * kSide + ((corner.x + x) & (kSide - 1))];
  };
  return glm::mix(glm::mix(at(0, 0), at(1, 0), inside.x), glm::mix(at(0, 1), at(1, 1), inside.x),
                  inside.y);
}

}  // namespace mote::textures
