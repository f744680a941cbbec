// What shaders would do: it reads images, runs pixel programs, and blends. It reads the nearest
// texel of the first level.
#pragma once

#include <glm/ext/vector_common.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <mote/frame.hpp>

#include "interpreter.hpp"

inline constexpr int kSide = 256;  // pixels

// A vertex, or a point between three.
struct Corner {
  glm::vec3 position{0};
  glm::vec2 uv{0};  // in the tile
  glm::vec4 color{1};
  glm::vec3 normal{0};  // 0 if it faces the eye
  glm::vec4 vertex_color{1};
  glm::vec2 stretch{1};
  float weight = 1;
  bool is_front = true;
  std::array<float, mote::kMaxPixelValues> values{};
};

struct Image {
  glm::ivec2 size;
  std::vector<std::uint8_t> pixels;

  [[nodiscard]] glm::vec4 at(glm::vec2 uv) const {
    const glm::ivec2 place = glm::clamp(glm::ivec2(uv * glm::vec2(size)), glm::ivec2(0), size - 1);
    return glm::vec4(glm::make_vec4(&pixels[std::size_t{4} * (place.y * size.x + place.x)])) /
           255.0F;
  }
};

inline float wrapped(float at, mote::Wrap wrap) {
  if (!std::isfinite(at)) return 0;
  if (wrap == mote::Wrap::Clamp) return glm::clamp(at, 0.0F, 0.99999F);
  return wrap == mote::Wrap::Mirror ? 1 - std::abs(glm::mod(at, 2.0F) - 1) : glm::fract(at);
}

// From 0 to 1, in Bayer's pattern of 8 by 8.
inline float dither(glm::ivec2 pixel) {
  int rank = 0;
  for (int bit = 0; bit < 3; ++bit)
    rank = 4 * rank + 2 * ((pixel.x ^ pixel.y) >> bit & 1) + (pixel.y >> bit & 1);
  return (static_cast<float>(rank) + 0.5F) / 64;
}

// Those of one record, or of one triangle of a strip.
struct Shaders {
  const mote::Frame& frame;
  const std::vector<Image>& images;  // for the frame's list
  const mote::HeaderBlock& block;
  mote::Paint paint;

  [[nodiscard]] const mote::Material& material() const { return frame.materials()[paint.material]; }

  [[nodiscard]] glm::vec4 in_tile(int tile, glm::vec2 uv) const {
    const mote::Material& own = material();
    const auto& [corners, columns, rows] = own.region;
    const glm::vec2 inside(wrapped(uv.x, own.wrap_u), wrapped(uv.y, own.wrap_v));
    const glm::vec2 at =
        (glm::vec2(tile % columns, tile / columns) + inside) / glm::vec2(columns, rows);
    const glm::vec4 column =
        glm::mix(glm::make_vec4(corners.data()),
                 glm::vec4(corners[6], corners[7], corners[4], corners[5]), at.x);
    const glm::vec2 place = glm::mix(glm::vec2(column), {column.z, column.w}, at.y);
    return images[own.texture].at(
        {wrapped(place.x, own.wrap_image), wrapped(place.y, own.wrap_image)});
  }

  [[nodiscard]] glm::vec4 texel(glm::vec2 uv) const {
    return glm::mix(in_tile(paint.tile, uv), in_tile(paint.next_tile, uv),
                    static_cast<float>(paint.fade) / 255);
  }

  // With no program, it gives no output.
  [[nodiscard]] Interpreter run(std::span<const mote::PixelInstruction> mote::PixelProgram::*stream,
                                const Corner& point, glm::vec2 screen_uv = {}) const {
    static const mote::PixelProgram none;
    if (block.program == mote::kNoProgram) return {none};
    using In = mote::PixelInput;
    Interpreter machine = {.program = frame.programs()[block.program], .values = point.values};
    machine.read_image = [this, &program = machine.program](const mote::PixelInstruction& read,
                                                            glm::vec2 at) {
      if (read.op == mote::PixelOp::Texel)
        return read.c == 0 ? texel(at) : in_tile(read.c == 1 ? paint.tile : paint.next_tile, at);
      const mote::Wrap wrap = program.textures[read.c].wrap;
      return images[block.textures[read.c]].at({wrapped(at.x, wrap), wrapped(at.y, wrap)});
    };
    const glm::vec3 to_eye = -glm::normalize(point.position);
    const glm::vec3 normal = point.normal == glm::vec3(0) ? to_eye : glm::normalize(point.normal);
    machine.set(In::Red, point.color);
    machine.set(In::VertexRed, point.vertex_color);
    machine.set(In::U, point.uv);
    machine.set(In::X, point.position);
    machine.set(In::NormalX, normal);
    machine.set(In::Facing, glm::vec3(std::abs(glm::dot(normal, to_eye)),
                                      glm::length(point.position) / frame.units_per_meter(), 1e6F));
    machine.set(In::ScreenU, glm::vec3(screen_uv, point.is_front ? 1 : 0));
    machine.run(machine.program.*stream);
    return machine;
  }

  [[nodiscard]] glm::vec3 moved(const Corner& corner) const {
    return corner.position + run(&mote::PixelProgram::vertex, corner)
                                 .output_or(mote::PixelOutput::OffsetX, glm::vec3(0));
  }

  // The pixel's new colour, unless it is cut out. `scene` is the picture before a block that
  // distorts.
  [[nodiscard]] std::optional<glm::vec3> shade(const Corner& point, glm::ivec2 pixel,
                                               glm::vec3 behind,
                                               const std::vector<glm::vec3>& scene) const {
    using Out = mote::PixelOutput;
    const Interpreter given =
        run(&mote::PixelProgram::pixel, point, (glm::vec2(pixel) + 0.5F) / float{kSide});
    const glm::vec4 own = texel(given.output_or(Out::U, point.uv)) * point.vertex_color;
    const glm::vec4 color = glm::max(given.output_or(Out::Red, point.color * own), 0.0F);
    const glm::vec4 tint = glm::make_vec4(material().tint.data());
    const float share = point.weight * tint.a;
    const float alpha = std::min(color.a, 1.0F) * share;
    const float cover =
        glm::clamp(given.output_or(Out::Cover, glm::vec1(own.a)).x, 0.0F, 1.0F) * share;
    const glm::vec3 rgb = color * tint;
    switch (material().blend) {
      case mote::Blend::Additive: return behind + rgb * alpha;
      case mote::Blend::Premultiplied: return behind * (1 - alpha) + rgb * cover;
      case mote::Blend::Subtractive: return behind * (1.0F - glm::min(rgb * cover, 1.0F));
      case mote::Blend::Multiply: return behind * glm::mix(glm::vec3(1), rgb, cover);
      case mote::Blend::Opaque:
        return color.a >= 0.5F && tint.a > dither(pixel) ? std::optional(rgb) : std::nullopt;
      case mote::Blend::Distort: {
        const glm::vec2 offset =
            given.output_or(Out::DistortX, glm::vec2(0)) * glm::vec2(kSide, -kSide) * tint.a;
        const glm::ivec2 from =
            glm::fmin(glm::fmax(glm::vec2(pixel) + offset + 0.5F, 0.0F), kSide - 1.0F);
        return glm::mix(behind, rgb * scene[from.y * kSide + from.x], alpha);
      }
      default: return glm::mix(behind, rgb, alpha);
    }
  }
};
