// What a game gives an instance to be born from, in the world's axes and units. The world copies
// it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "mote/glm.hpp"

namespace mote {

struct Birth {
  glm::dvec3 position{0};  // in the world; the emitter's shape is an offset from it
  glm::vec3 velocity{0};   // a second
};

// The first values of one Attribute, in its file's terms, as a Param's are.
struct BirthValues {
  std::string_view attribute;
  std::span<const float> floats;  // its components for each birth in turn, or once for them all
};

inline constexpr std::size_t kMaxShapeVertices = 1 << 18;
inline constexpr std::size_t kMaxShapeTriangles = 1 << 18;

// Triangles or points that move and scale with the instance, as a model's vertices do with it.
struct ShapeMesh {
  std::span<const glm::vec3> vertices;
  // Three to a triangle, anticlockwise from outside, or clockwise in left-handed axes. With none,
  // the vertices are the triangles' corners.
  std::span<const std::uint32_t> indices;
  bool points = false;  // each vertex is a place of birth, and there are no `indices`
  // One for each vertex, or none. By default a triangle's normal is its own and a point's is up,
  // and velocities are measured from the vertices that were given last.
  std::span<const glm::vec3> normals;
  std::span<const glm::vec3> velocities;
};

}  // namespace mote
