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
  bool mesh_colored = false;
  bool hides_itself = false;  // as in HeaderBlock

  [[nodiscard]] std::uint32_t mesh_vertices() const {
    return static_cast<std::uint32_t>(mesh.size() / mesh_vertex_bytes(mesh_colored));
  }
  [[nodiscard]] std::size_t strip_vertex_bytes() const { return sizeof(StripVertex) + 4 * values; }
};

// `op` is a verified instruction of Stage::Draw.
Drawing describe_drawing(const Program& program, const Instruction& op);

struct BeamShape {
  std::uint32_t segments;
  std::uint32_t sheets;
  std::uint32_t forks;
  std::uint32_t fork_segments;
};
BeamShape beam_shape(float segments, float sheets, float forks);

}  // namespace mote::vm
