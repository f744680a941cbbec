// Whether the order in which a drawn mesh's triangles are stored is right from every side.
#pragma once

#include <glm/vec3.hpp>
#include <span>

#include "mote/records.hpp"

namespace mote::vm {

using MeshTriangle = std::array<MeshVertex, 3>;

// A distance too small to see on this mesh, whatever the order of its triangles.
float mesh_slack(std::span<const MeshTriangle> triangles);

// Tells which side of a triangle others reach to, by more than the slack.
class TrianglePlane {
 public:
  TrianglePlane(const MeshTriangle& triangle, float slack);

  [[nodiscard]] bool has_in_front(const MeshTriangle& other) const;
  [[nodiscard]] bool has_behind(const MeshTriangle& other) const;

 private:
  [[nodiscard]] float height(const MeshVertex& corner) const;

  glm::vec3 point_;
  glm::vec3 normal_;
  float slack_;  // times the normal's length
};

// There is a place from which triangle A covers part of B, while both face it, just where A reaches
// in front of B and B reaches behind A. So a one-sided mesh is right if each such B is before its
// A.
//
// As HeaderBlock::hides_itself. A large mesh is not examined, and is taken to.
bool hides_itself(std::span<const MeshTriangle> triangles, bool two_sided);
inline constexpr std::size_t kMostExaminedTriangles = 1536;

}  // namespace mote::vm
