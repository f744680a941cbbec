#include "vm/src/program/mesh_order.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace mote::vm {
namespace {

glm::vec3 place_of(const MeshVertex& vertex) {
  return {vertex.position[0], vertex.position[1], vertex.position[2]};
}

}  // namespace

float mesh_slack(std::span<const MeshTriangle> triangles) {
  if (triangles.empty()) return 0;
  glm::vec3 low = place_of(triangles[0][0]);
  glm::vec3 high = low;
  for (const MeshTriangle& triangle : triangles) {
    for (const MeshVertex& corner : triangle) {
      low = glm::min(low, place_of(corner));
      high = glm::max(high, place_of(corner));
    }
  }
  const glm::vec3 size = high - low;
  return std::max({size.x, size.y, size.z}) / 1000;
}

TrianglePlane::TrianglePlane(const MeshTriangle& triangle, float slack)
    : point_(place_of(triangle[0])),
      normal_(glm::cross(place_of(triangle[1]) - point_, place_of(triangle[2]) - point_)),
      slack_(slack * glm::length(normal_)) {}

float TrianglePlane::height(const MeshVertex& corner) const {
  return glm::dot(normal_, place_of(corner) - point_);
}

bool TrianglePlane::has_in_front(const MeshTriangle& other) const {
  return std::max({height(other[0]), height(other[1]), height(other[2])}) > slack_;
}

bool TrianglePlane::has_behind(const MeshTriangle& other) const {
  return std::min({height(other[0]), height(other[1]), height(other[2])}) < -slack_;
}

// With both sides drawn, the far ones go first. That is right only if the mesh is convex.
bool hides_itself(std::span<const MeshTriangle> triangles, bool two_sided) {
  if (triangles.size() > kMostExaminedTriangles) return true;
  const float slack = mesh_slack(triangles);
  for (std::size_t later = 0; later < triangles.size(); ++later) {
    const TrianglePlane plane(triangles[later], slack);
    for (const MeshTriangle& other : two_sided ? triangles : triangles.first(later)) {
      if (plane.has_in_front(other) &&
          (two_sided || TrianglePlane(other, slack).has_behind(triangles[later])))
        return true;
    }
  }
  return false;
}

}  // namespace mote::vm
