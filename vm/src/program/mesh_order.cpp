#include "vm/src/program/mesh_order.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace mote::vm {
namespace {

glm::vec3 place_of(const MeshVertex& vertex) {
  return {vertex.position[0], vertex.position[1], vertex.position[2]};
}

// Whether a corner of `other` is over `slack` in front of the triangle, or with a `side` of −1,
// behind it.
bool reaches_past(const MeshTriangle& triangle, const MeshTriangle& other, float side,
                  float slack) {
  const glm::vec3 first = place_of(triangle[0]);
  const glm::vec3 out = glm::cross(place_of(triangle[1]) - first, place_of(triangle[2]) - first);
  return std::ranges::any_of(other, [&](const MeshVertex& corner) {
    const float height = side * glm::dot(out, place_of(corner) - first);
    return height > 0 && height * height > slack * slack * glm::dot(out, out);
  });
}

}  // namespace

bool may_cover(const MeshTriangle& nearer, const MeshTriangle& farther, float slack) {
  return reaches_past(farther, nearer, 1, slack) && reaches_past(nearer, farther, -1, slack);
}

float mesh_slack(std::span<const MeshTriangle> triangles) {
  float radius = 0;
  for (const MeshTriangle& triangle : triangles) {
    for (const MeshVertex& corner : triangle)
      radius = std::max(radius, glm::distance(place_of(corner), place_of(triangles[0][0])));
  }
  return radius / 500;
}

// With both sides drawn, the far ones go first. That is right only if the mesh is convex.
bool hides_itself(std::span<const MeshTriangle> triangles, bool two_sided) {
  if (triangles.size() > kMostExaminedTriangles) return true;
  const float slack = mesh_slack(triangles);
  for (std::size_t first = 0; first < triangles.size(); ++first) {
    for (const MeshTriangle& other : triangles.subspan(two_sided ? 0 : first + 1)) {
      if (two_sided ? reaches_past(triangles[first], other, 1, slack)
                    : may_cover(triangles[first], other, slack))
        return true;
    }
  }
  return false;
}

}  // namespace mote::vm
