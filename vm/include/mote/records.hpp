// The vertex data that draw streams write. Positions are from the camera, in the world's
// units, right-handed with Y up. Colours are sRGB with straight alpha, and above 1 they go on
// linearly.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace mote {

enum class RecordKind : std::uint8_t { Billboard, Quad, Mesh, Strip, Decal };

// A camera-facing square that does not turn, is unlit and shows tile 0 of its block's material.
struct BillboardRecord {
  std::array<float, 3> position;
  float size;  // full width
  std::array<std::uint8_t, 4> color;
};

// What every other kind is painted with.
struct Paint {
  std::array<std::uint16_t, 4> color;  // IEEE half floats
  std::uint16_t material;              // in the frame's list
  std::uint8_t lit;                    // from 0, emissive, to 255
  std::uint8_t fade;                   // from 0, all `tile`, to 255, all `next_tile`
  std::uint16_t tile;
  std::uint16_t next_tile;
};

// Any other billboard, a sprite or a streak. Its corners are `center` ± `right` ± `up`.
struct QuadRecord {
  std::array<float, 3> center;
  std::array<float, 3> right;
  std::array<float, 3> up;
  Paint paint;
};

// One instance of its block's mesh. A vertex goes to `position` + `axes` × its own position.
struct MeshRecord {
  std::array<float, 3> position;
  std::array<float, 9> axes;  // by columns, which are at right angles; they may mirror
  Paint paint;
};

// Three make a triangle, anticlockwise from the front.
struct MeshVertex {
  std::array<float, 3> position;
  std::array<float, 3> normal;
  std::array<float, 2> uv;  // in the tile
};

// A box, from `center` − `axes` to `center` + `axes`, within which the opaque scene is painted.
struct DecalRecord {
  std::array<float, 3> center;
  std::array<float, 9> axes;  // by columns: the image's right, its up, and out of it
  Paint paint;
};

// A corner of a ribbon, a trail, a beam or a ring.
struct StripVertex {
  std::array<float, 3> position;
  std::array<float, 2> uv;  // in the tile, which repeats along u
  float weight;             // its share of the fragment's effect; a beam's sheets sum to 1
  Paint paint;
  // Half floats, not 0. Interpolate `uv` × `stretch` and `stretch`, and divide: an image then stays
  // straight on a segment that tapers.
  std::array<std::uint16_t, 2> stretch;
  std::array<std::int8_t, 4> normal;  // of length 127, or all 0 if it faces the eye; the last is 0
};

// Two triangles of a strip. The indices count vertices from the start of the vertex memory.
struct StripRecord {
  std::array<std::uint32_t, 6> indices;
};

inline constexpr std::array kRecordBytes = {sizeof(BillboardRecord), sizeof(QuadRecord),
                                            sizeof(MeshRecord), sizeof(StripRecord),
                                            sizeof(DecalRecord)};
constexpr std::size_t record_bytes(RecordKind kind) {
  return kRecordBytes[static_cast<std::size_t>(kind)];
}

// At distance d it gives `color` × `intensity` × (1 − (d / `radius`)²)².
struct PointLight {
  std::array<float, 3> position{};
  float radius = 1;
  std::array<float, 3> color{1, 1, 1};
  float intensity = 1;
};

}  // namespace mote
