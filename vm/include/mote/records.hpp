// The vertex data that draw streams write. Positions are in metres from the camera, in the world's
// axes. Colours are sRGB with straight alpha.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mote {

enum class RecordKind : std::uint8_t { Billboard, FullBillboard, Beam };

enum class Blend : std::uint8_t { Alpha, Additive, Premultiplied, Subtractive, Multiply };

// The textures that an effect may name without a file. A renderer supplies them.
inline constexpr std::array<std::string_view, 5> kBuiltinTextures = {
    "builtin:soft", "builtin:square", "builtin:disc", "builtin:spark", "builtin:smoke"};

// A camera-facing square that does not turn and whose colour is always from 0 to 1.
struct BillboardRecord {
  std::array<float, 3> position;
  float size;  // full width
  std::array<std::uint8_t, 4> color;
};

// Any other camera-facing square.
struct FullBillboardRecord {
  std::array<float, 3> position;
  float size;
  std::array<std::uint16_t, 4> color;  // IEEE half floats
  float rotation;                      // radians, anticlockwise on screen
};

// One straight piece of a beam: a strip that turns about its length to face the camera. Across it
// runs the middle column of the texture.
struct BeamRecord {
  std::array<float, 3> from;
  float width;
  std::array<std::uint16_t, 4> color;  // IEEE half floats
  std::array<float, 3> to;
};

constexpr std::size_t record_bytes(RecordKind kind) {
  if (kind == RecordKind::Beam) return sizeof(BeamRecord);
  return kind == RecordKind::Billboard ? sizeof(BillboardRecord) : sizeof(FullBillboardRecord);
}

}  // namespace mote
