// What a drawing op will write, so that room can be reserved before it runs.
#pragma once

#include "mote/records.hpp"
#include "vm/src/program/program.hpp"

namespace mote::vm {

constexpr std::size_t mesh_vertex_bytes(bool colored) {
  return sizeof(MeshVertex) + (colored ? 4 * sizeof(float) : 0);
}

struct Drawing {
  const Look* look = nullptr;
  RecordKind kind = RecordKind::Quad;  // a Billboard can write Quad records too
  std::uint32_t records_each = 1;      // the most for one particle
  std::uint32_t vertices_each = 0;     // of StripVertex, likewise
  std::uint32_t values = 0;            // of its pixel program
  std::span<const std::byte> mesh;     // MeshVertex, in whole triangles, and then any colours
  std::uint16_t mesh_table = 0;        // of the program, which that is
  bool mesh_colored = false;
  bool lingers = false;  // it draws the remains of the dead too

  [[nodiscard]] std::uint32_t mesh_vertices() const {
    return static_cast<std::uint32_t>(mesh.size() / mesh_vertex_bytes(mesh_colored));
  }
  [[nodiscard]] std::size_t strip_vertex_bytes() const { return sizeof(StripVertex) + 4 * values; }
};

// `op` is a verified instruction of Stage::Draw.
Drawing describe_drawing(const Program& program, const Instruction& op);

// A Mesh's `faceCamera` is this where it turns about its `direction` alone.
inline constexpr float kMeshSwivels = 2;

constexpr bool draws_strips(Op op) {
  return op == Op::Ribbon || op == Op::Trail || op == Op::Beam || op == Op::Ring;
}

// Each of these holds an operand to its limits.
std::uint32_t smooth_pieces(float smooth);
std::uint32_t ring_segments(float segments);

// A Ring of a smaller aspect, either way, has no height.
inline constexpr float kLeastAspect = 1e-9F;

// The numbers are part of the file format.
enum class RibbonForm : std::uint8_t {
  Runs,     // version 1's: it breaks wherever the strand changes, and `along` places the image
  Strands,  // each strand is one strip, along whose length the image runs
  Sheet,    // the same, between two points that are measured from each particle
  Swivel,   // a sheet whose points turn about its `normal` operand to face the camera
};

// The joints ahead of a trail's head: one, for the left half of its image, or those of a half disc.
inline constexpr std::uint32_t kImageCap = 1;
inline constexpr std::uint32_t kRoundCap = 4;

struct TrailShape {
  std::uint32_t slots;
  std::uint32_t corners;
  std::uint32_t cap;
  std::uint32_t pieces;
};
// `points` counts the repeated operands, less the pixel program's values.
TrailShape trail_shape(std::size_t points, std::uint32_t corners, std::uint32_t cap, float smooth);
TrailShape trail_shape(const Program& program, const Instruction& trail);

struct BeamShape {
  std::uint32_t segments;
  std::uint32_t sheets;
  std::uint32_t forks;
  std::uint32_t fork_segments;
};
BeamShape beam_shape(float segments, float sheets, float forks);

}  // namespace mote::vm
