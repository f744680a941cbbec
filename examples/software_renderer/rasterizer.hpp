// Stands in for a graphics API: it paints triangles into memory, with a depth test.
#pragma once

#include "shading.hpp"

// Which way a triangle must face to be drawn.
enum class Side : std::uint8_t { Either, Front, Back };

struct Rasterizer {
  std::vector<glm::vec3> pixels = std::vector(std::size_t{kSide} * kSide, glm::vec3(0));
  std::vector<float> depths = std::vector(pixels.size(), HUGE_VALF);
  std::vector<glm::vec3> scene;  // a copy of the pixels, for distortion

  static Corner between(const std::array<Corner, 3>& corners, glm::vec3 weights) {
    const auto mixed = [&](auto part_of) {
      return std::invoke(part_of, corners[0]) * weights.x +
             std::invoke(part_of, corners[1]) * weights.y +
             std::invoke(part_of, corners[2]) * weights.z;
    };
    Corner point = {.position = mixed(&Corner::position),
                    .uv = mixed([](const Corner& each) { return each.uv * each.stretch; }) /
                          mixed(&Corner::stretch),
                    .color = mixed(&Corner::color),
                    .normal = mixed(&Corner::normal),
                    .vertex_color = mixed(&Corner::vertex_color),
                    .weight = mixed(&Corner::weight),
                    .is_front = corners[0].is_front};
    for (std::size_t i = 0; i < point.values.size(); ++i)
      point.values[i] = mixed([&](const Corner& each) { return each.values[i]; });
    return point;
  }

  void triangle(std::array<Corner, 3> corners, const Shaders& shaders, Side side = Side::Either) {
    const mote::Frame& frame = shaders.frame;
    glm::mat3 clip;  // x, y and w of each corner
    for (int i = 0; i < 3; ++i) {
      corners[i].position = shaders.moved(corners[i]);
      const glm::vec4 point =
          frame.camera().projection *
          glm::vec4(frame.axes() * corners[i].position * frame.camera().orientation, 1);
      clip[i] = {point.x, point.y, point.w};
    }
    const glm::vec3 depth_of = {clip[0].z, clip[1].z, clip[2].z};
    if (!glm::all(glm::greaterThan(depth_of, glm::vec3(0))) ||
        side == (glm::determinant(clip) < 0 ? Side::Front : Side::Back))
      return;
    const glm::vec3 flat = glm::cross(corners[1].position - corners[0].position,
                                      corners[2].position - corners[0].position);
    const glm::vec3 seen_side = glm::dot(flat, corners[0].position) < 0 ? flat : -flat;
    for (Corner& each : corners) each.normal *= glm::sign(glm::dot(each.normal, seen_side));
    corners[0].is_front = side != Side::Back;

    const auto pixel = [&](int i) {
      return glm::ivec2(
          glm::clamp((glm::vec2(clip[i]) / clip[i].z + 1.0F) * (kSide / 2.0F), 0.0F, kSide - 1.0F));
    };
    const glm::ivec2 low = glm::min(pixel(0), glm::min(pixel(1), pixel(2)));
    const glm::ivec2 high = glm::max(pixel(0), glm::max(pixel(1), pixel(2)));
    const glm::mat3 to_weights = glm::inverse(clip);
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        glm::vec3 weights =
            to_weights *
            glm::vec3((glm::vec2(x, y) + glm::vec2(0.5F, 0.501F)) / (kSide / 2.0F) - 1.0F, 1);
        if (!glm::all(glm::greaterThan(weights, glm::vec3(0)))) continue;
        weights /= weights.x + weights.y + weights.z;
        paint({x, kSide - 1 - y}, glm::dot(weights, depth_of), between(corners, weights), shaders);
      }
    }
  }

  void paint(glm::ivec2 pixel, float depth, const Corner& point, const Shaders& shaders) {
    const int index = pixel.y * kSide + pixel.x;
    const mote::BlendFunction& blend = shaders.block.blend;
    if (blend.tests_depth && depth > depths[index]) return;
    const std::optional<glm::vec3> color = shaders.shade(point, pixel, pixels[index], scene);
    if (!color) return;
    // Only an additive fragment is ever taken away.
    const glm::vec3 result = blend.subtracts ? 2.0F * pixels[index] - *color : *color;
    const bool hides = blend.writes_depth && result != pixels[index];
    pixels[index] = glm::fmax(glm::fmin(result, 1.0F), 0.0F);
    if (shaders.block.pass == mote::Pass::Opaque || hides) depths[index] = depth;
  }
};
