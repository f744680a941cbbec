#include "render_gl/src/builtin_images.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/noise.hpp>

#include "mote/material.hpp"

namespace mote::gl {
namespace {

// Each takes a point from −1 to 1, with Y up.
using Painter = glm::vec4 (*)(glm::vec2 point);

glm::vec4 white(float alpha) { return {1, 1, 1, alpha}; }

// 1 in the middle, and level at 0 by the rim.
float bell(glm::vec2 point) {
  const float inside = std::max(1 - glm::dot(point, point), 0.0F);
  return inside * inside;
}

glm::vec4 soft(glm::vec2 point) {
  return white(bell(point) * std::exp(-1.5F * glm::dot(point, point)));
}

glm::vec4 square(glm::vec2 /*point*/) { return white(1); }

glm::vec4 disc(glm::vec2 point) { return white((1 - glm::length(point)) * kImageSize / 2 + 0.5F); }

// A hot core in a halo, with four faint rays.
glm::vec4 spark(glm::vec2 point) {
  const float distance = glm::length(point);
  const float rays = std::exp(-22 * std::abs(point.x)) + std::exp(-22 * std::abs(point.y));
  return white(bell(point) * (std::exp(-22 * distance * distance) +
                              0.6F * std::exp(-3.5F * distance) + 0.3F * rays));
}

// A billowing puff, darker in its hollows.
glm::vec4 smoke(glm::vec2 point) {
  float billows = 0;
  for (int octave = 0; octave < 4; ++octave) {
    const auto scale = static_cast<float>(1 << octave);
    billows += glm::perlin(point * 1.7F * scale + glm::vec2(3.3F, 7.1F) * scale) / scale;
  }
  const float density = glm::smoothstep(0.0F, 1.0F, 1.05F - glm::length(point) + 0.45F * billows);
  const float shade = 0.86F + 0.18F * billows;
  return {shade, shade, shade, density * glm::smoothstep(0.0F, 0.25F, 1 - glm::length(point))};
}

glm::vec4 checks(glm::vec2 point) {
  const float lit = (point.x < 0) == (point.y < 0) ? 1 : 0;
  return {lit, 0, lit, 1};
}

std::vector<std::uint8_t> paint(Painter painter) {
  std::vector<std::uint8_t> pixels;
  for (int row = 0; row < kImageSize; ++row) {
    for (int column = 0; column < kImageSize; ++column) {
      const glm::vec2 point =
          (glm::vec2(column, kImageSize - 1 - row) + 0.5F) * (2.0F / kImageSize) - 1.0F;
      const glm::vec4 color = glm::round(glm::clamp(painter(point), 0.0F, 1.0F) * 255.0F);
      for (glm::length_t i = 0; i < 4; ++i) pixels.push_back(static_cast<std::uint8_t>(color[i]));
    }
  }
  return pixels;
}

}  // namespace

std::vector<std::uint8_t> builtin_image(std::size_t index) {
  constexpr std::array<Painter, kBuiltinTextures.size()> kPainters = {soft, square, disc, spark,
                                                                      smoke};
  return paint(kPainters[index]);
}

std::vector<std::uint8_t> placeholder_image() { return paint(checks); }

}  // namespace mote::gl
