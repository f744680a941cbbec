// Reads Wavefront OBJ files.
#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "compiler/src/input/source.hpp"

namespace mote::compiler {

struct ObjCorner {
  glm::vec3 position{0};
  glm::vec3 normal{0};  // zero if the file gives none
  glm::vec2 uv{0.5F};   // v = 0 is the image's top
};
using ObjTriangle = std::array<ObjCorner, 3>;

// Twice its area, along its front's normal.
glm::dvec3 area_vector(const ObjTriangle& triangle);

// From 1 to `most` finite triangles, with some area. Throws SourceError.
std::vector<ObjTriangle> read_obj(const std::filesystem::path& path, Location named_at,
                                  std::size_t most);

}  // namespace mote::compiler
