#include "runtime/src/textures/builtin_patterns.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

namespace mote::textures {
namespace {

// From 0 to 1, with y up.
glm::vec2 in_repeat(const Texel& texel) { return 0.5F * texel.point + 0.5F; }

glm::vec4 grey(float level) { return {level, level, level, 1}; }

float clouds(glm::vec2 at, int octaves) {
  float sum = 0;
  float weight = 1;
  for (int cells = 4; cells < 4 << octaves; cells *= 2, weight *= 0.5F) {
    // Each octave is shifted, or all would be 0 at the same places.
    const glm::vec2 shifted = glm::fract(at + 0.173F * static_cast<float>(cells) + 8.0F);
    sum += weight * gradient_noise(shifted * static_cast<float>(cells), cells);
  }
  return sum;
}

// For each repeat.
glm::vec2 slope_of_clouds(glm::vec2 at, int octaves) {
  constexpr float kStep = 1.0F / 512;
  const auto rise = [&](glm::vec2 step) {
    return clouds(at + step, octaves) - clouds(at - step, octaves);
  };
  return glm::vec2(rise({kStep, 0}), rise({0, kStep})) / (2 * kStep);
}

}  // namespace

// Its greys are about equally common, so a threshold that rises evenly takes an even share.
glm::vec4 paint_noise(const Texel& texel) {
  constexpr float kDeviation = 0.42F;
  return grey(0.5F + 0.5F * std::erf(clouds(in_repeat(texel), 5) /
                                     (kDeviation * std::numbers::sqrt2_v<float>)));
}

// Bright along the walls between the cells, and dark in their middles.
glm::vec4 paint_cells(const Texel& texel) {
  constexpr int kCells = 4;
  const glm::vec2 point = in_repeat(texel) * float{kCells};
  float nearest = kCells;
  float second = kCells;
  for (int neighbour = 0; neighbour < 25; ++neighbour) {
    const glm::ivec2 cell = glm::ivec2(point) + glm::ivec2(neighbour % 5 - 2, neighbour / 5 - 2);
    const auto draw = [&](int use) {
      return random_fraction(cell.x & (kCells - 1), cell.y & (kCells - 1), use);
    };
    const float distance =
        glm::distance(point, glm::vec2(cell) + 0.15F + 0.7F * glm::vec2(draw(0), draw(1)));
    second = std::min(second, std::max(nearest, distance));
    nearest = std::min(nearest, distance);
  }
  const float to_wall = 2 * nearest / (nearest + second);
  return grey(to_wall * to_wall * to_wall);
}

// Red rises from 0 in a hexagon's middle to 1 at its wall, green is a number of its own for each,
// and blue is a line along the walls.
glm::vec4 paint_hexes(const Texel& texel) {
  constexpr int kColumns = 7;
  constexpr int kRows = 8;  // so that they are within 1% of regular
  const glm::vec2 point = in_repeat(texel) * glm::vec2(kColumns, kRows);
  float to_wall = 2;
  float own = 0;
  for (const float row : {std::floor(point.y), std::floor(point.y) + 1}) {
    const float shift = glm::fract(row / 2);
    const float column = std::round(point.x - shift);
    const glm::vec2 gap = glm::abs(point - glm::vec2(column + shift, row));
    const float share = std::max(2 * gap.x, gap.x + 1.5F * gap.y);
    if (share >= to_wall) continue;
    to_wall = share;
    own = random_fraction((static_cast<int>(column) + kColumns) % kColumns,
                          static_cast<int>(row) % kRows, 0);
  }
  return {to_wall, own, glm::smoothstep(0.82F, 0.96F, to_wall), 1};
}

// Red and green are a direction, from −1 to 1, that eddies without gathering.
glm::vec4 paint_flow(const Texel& texel) {
  const glm::vec2 slope = slope_of_clouds(in_repeat(texel), 2) / 7.0F;
  const glm::vec2 way = slope / std::sqrt(1 + glm::dot(slope, slope));
  return {0.5F + 0.5F * way.y, 0.5F + 0.5F * way.x, 0.5F, 1};
}

// A normal map with green up.
glm::vec4 paint_bumps(const Texel& texel) {
  return {0.5F + 0.5F * glm::normalize(glm::vec3(slope_of_clouds(in_repeat(texel), 4) / -14.0F, 1)),
          1};
}

}  // namespace mote::textures
