// Cuts a mesh's face into triangles.
#pragma once

#include <array>
#include <cstddef>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace mote::compiler {

using CornerIndices = std::array<std::size_t, 3>;

// Triangles that cover the face and are wound as it is, at most two fewer than it has corners.
// There are three or more `corners`, in order round it. The outline may be concave, repeat a
// corner, or run along a seam to a hole and back. One that crosses itself is cut somehow.
std::vector<CornerIndices> cut_polygon(std::span<const glm::vec3> corners);

}  // namespace mote::compiler
