// Compiles a Mesh op, and reads its vertices back from a frame.
#pragma once

#include "tests/support/drawn.hpp"

namespace mote::test {

struct DrawnMesh {
  // Files are named from `folder`.
  explicit DrawnMesh(const std::string& attributes, const std::filesystem::path& folder = {},
                     const std::string& settings = "") {
    Playback playback(
        bytecode(emitter("<Burst count='1'/><Mesh " + attributes + "/>", "", settings), {},
                 folder / "a.xml"));
    const Drawn drawn(playback.start().world);
    const HeaderBlock& block = *drawn.frame().first();
    const std::span<const MeshVertex> stored = drawn.memory.mesh(block);
    vertices.assign(stored.begin(), stored.end());
    const auto* after = reinterpret_cast<const glm::vec4*>(stored.data() + stored.size());
    if (block.mesh_colored) colors.assign(after, after + stored.size());
    hides_itself = block.hides_itself;
  }

  [[nodiscard]] glm::dvec3 place(std::size_t vertex) const {
    return point(vertices.at(vertex).position);
  }
  [[nodiscard]] glm::dvec3 normal(std::size_t vertex) const {
    return point(vertices.at(vertex).normal);
  }
  // Of the triangle that starts at this vertex: its area, along its front's normal.
  [[nodiscard]] glm::dvec3 area(std::size_t first) const {
    return glm::cross(place(first + 1) - place(first), place(first + 2) - place(first)) / 2.0;
  }

  std::vector<MeshVertex> vertices;
  std::vector<glm::vec4> colors;  // empty unless it has any
  bool hides_itself = false;
};

}  // namespace mote::test
