// Reads what a strip's vertices say, as a renderer would.
#pragma once

#include <algorithm>
#include <glm/gtc/packing.hpp>

#include "tests/support/drawn.hpp"

namespace mote::test {

inline glm::dvec3 normal_of(const StripVertex& vertex) {
  return glm::dvec3(vertex.normal[0], vertex.normal[1], vertex.normal[2]) / 127.0;
}

// The texture coordinates half way between two vertices.
inline glm::dvec2 uv_between(const StripVertex& a, const StripVertex& b) {
  glm::dvec2 uv;
  for (glm::length_t part = 0; part < 2; ++part) {
    const double first = glm::unpackHalf1x16(a.stretch[part]);
    const double second = glm::unpackHalf1x16(b.stretch[part]);
    uv[part] = (a.uv[part] * first + b.uv[part] * second) / (first + second);
  }
  return uv;
}

// How far outside the bounds the furthest corner is. A frame's depths come from them, so looking
// along each axis shows them.
inline double outside_bounds(World& world) {
  double furthest = 0;
  for (glm::length_t axis = 0; axis < 3; ++axis) {
    glm::vec3 forward(0);
    forward[axis] = 1;
    Camera camera = Camera::looking_along(forward, {}, 1e4F);
    camera.position = {};
    const Drawn drawn(world, camera);
    const DepthRange depths = drawn.frame().depths();
    for (const glm::dvec3& corner : drawn.corners)
      furthest =
          std::max({furthest, depths.nearest - corner[axis], corner[axis] - depths.farthest});
  }
  return furthest;
}

}  // namespace mote::test
