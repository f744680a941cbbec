// Stands in for a graphics API: it paints textured, blended triangles into memory. It leaves out
// light, softness, cross-fading, and the blends that darken or name their own factors.
#pragma once

#include <glm/gtc/type_ptr.hpp>
#include <mote/frame.hpp>
#include <vector>

inline constexpr int kSide = 256;  // pixels

struct Corner {
  glm::vec3 position;
  glm::vec2 uv;  // in the tile
  glm::vec4 color;
};

struct Image {
  glm::ivec2 size;
  std::vector<std::uint8_t> pixels;
};

struct Rasterizer {
  const mote::Frame& frame;
  std::vector<Image> images;  // for the frame's list
  std::vector<glm::vec3> pixels = std::vector(kSide * kSide, glm::vec3(0));

  [[nodiscard]] glm::vec4 texel(const mote::Material& material, int tile, glm::vec2 uv) const {
    const auto& [corners, columns, rows] = material.region;
    const glm::vec2 at =
        (glm::vec2(tile % columns, tile / columns) + glm::fract(uv)) / glm::vec2(columns, rows);
    const glm::vec4 column =
        glm::mix(glm::make_vec4(&corners[0]),
                 glm::vec4(corners[6], corners[7], corners[4], corners[5]), at.x);
    const auto& [size, bytes] = images[material.texture];
    const glm::ivec2 place = glm::clamp(
        glm::ivec2(glm::mix(glm::vec2(column), {column.z, column.w}, at.y) * glm::vec2(size)),
        glm::ivec2(0), size - 1);
    return glm::vec4(glm::make_vec4(&bytes[4 * (place.y * size.x + place.x)])) / 255.0F;
  }

  // These three blends share one function, so this need not read the block's.
  static glm::vec3 blend(mote::Blend kind, glm::vec4 color, glm::vec4 texel, glm::vec3 behind) {
    const float alpha = color.a * texel.a;
    const glm::vec3 light =
        glm::vec3(color * texel) * (kind == mote::Blend::Premultiplied ? texel.a : alpha);
    return glm::min(light + behind * (kind == mote::Blend::Additive ? 1 : 1 - alpha), 1.0F);
  }

  void triangle(const std::array<Corner, 3>& corners, int material_index, int tile,
                bool two_sided = true) {
    const mote::Material& material = frame.materials()[material_index];
    glm::mat3 clip;  // x, y and w of each corner
    for (int i = 0; i < 3; ++i) {
      const glm::vec4 point =
          frame.camera().projection *
          glm::vec4(frame.axes() * corners[i].position * frame.camera().orientation, 1);
      clip[i] = {point.x, point.y, point.w};
    }
    if (glm::min(clip[0].z, glm::min(clip[1].z, clip[2].z)) <= 0 ||
        (!two_sided && glm::determinant(clip) < 0))
      return;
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
        const auto mixed = [&](auto field) {
          return corners[0].*field * weights.x + corners[1].*field * weights.y +
                 corners[2].*field * weights.z;
        };
        glm::vec3& target = pixels[(kSide - 1 - y) * kSide + x];
        target = blend(material.blend, mixed(&Corner::color),
                       texel(material, tile, mixed(&Corner::uv)), target);
      }
    }
  }
};
