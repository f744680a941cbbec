// The vertex data that draw streams write. Positions are in metres from the camera, in the world's
// axes. Colours are sRGB with straight alpha.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace mote {

enum class RecordKind : std::uint8_t { Billboard, FullBillboard };

enum class Blend : std::uint8_t { Alpha, Additive, Premultiplied, Subtractive, Multiply };

// A camera-facing square that does not turn and whose colour never exceeds 1.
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

constexpr std::size_t record_bytes(RecordKind kind) {
  return kind == RecordKind::Billboard ? sizeof(BillboardRecord) : sizeof(FullBillboardRecord);
}

}  // namespace mote
