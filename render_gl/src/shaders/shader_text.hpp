// The GLSL that draws one kind of record, with or without a pixel program. It needs no GL.
#pragma once

#include <string>

#include "mote/pixels.hpp"
#include "mote/records.hpp"

namespace mote::gl {

// Flags for what the shaders need to know of an image.
inline constexpr int kIsPremultiplied = 1;
inline constexpr int kIsLinear = 2;  // sampling gives linear light
inline constexpr int kIsSharp = 4;   // the nearest texel of its first level is read
inline constexpr int kHasOneLevel = 8;
inline constexpr int kMayFringe = 16;     // its colours may differ where its alpha does
inline constexpr int kIsUnweighted = 32;  // as FrameTexture::unweighted

// Of the table of materials. The settings start at the second float of the fifth texel.
inline constexpr std::size_t kSettingTexels = kMaterialSettings.size() / 4 + 1;
// The vertex input that has a record's first four values. The rest follow it.
inline constexpr std::uint32_t kValuesLocation = 10;

enum class ShaderStage : std::uint8_t { Vertex, Fragment };

enum class SunMap : std::uint8_t { None, Single, Array };  // the numbers are the shaders'

// The parts of the game's look that a shader has. One that it lacks costs nothing.
struct LookParts {
  bool fog = false;
  SunMap sun_map = SunMap::None;
  bool lighting_code = false;
  friend bool operator==(const LookParts&, const LookParts&) = default;

  // The small record is never lit.
  [[nodiscard]] LookParts for_kind(RecordKind kind) const {
    return kind == RecordKind::Billboard ? LookParts{fog} : *this;
  }
  [[nodiscard]] int key() const {
    return int{fog} | int{lighting_code} << 1 | static_cast<int>(sun_map) << 2;
  }
};

struct ShaderKind {
  bool es = false;
  RecordKind records = RecordKind::Quad;
  PixelProgram program;
  std::size_t images = 1;  // the most that a block may have
  LookParts look;
  std::string_view lighting_code;  // the game's
};

enum class Dialect : std::uint8_t { Gl330, Es300, Vulkan };

std::string shader_text(const ShaderKind& kind, ShaderStage stage, Dialect dialect);
inline std::string shader_text(const ShaderKind& kind, ShaderStage stage) {
  return shader_text(kind, stage, kind.es ? Dialect::Es300 : Dialect::Gl330);
}

}  // namespace mote::gl
