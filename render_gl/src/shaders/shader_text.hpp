// The GLSL that draws one kind of record, with or without a pixel program. It needs no GL.
#pragma once

#include <string>

#include "mote/pixels.hpp"
#include "mote/records.hpp"

namespace mote::gl {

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
  RecordKind records = RecordKind::Quad;
  PixelProgram program;
  std::size_t images = 1;  // the most that a block may have
  LookParts look;
  std::string_view lighting_code;  // the game's
  bool adjustable = false;         // the program's constants are in a uniform, `program_constants`
};

enum class Dialect : std::uint8_t { Gl330, Es300, Vulkan };

std::string shader_text(const ShaderKind& kind, ShaderStage stage, Dialect dialect);

}  // namespace mote::gl
