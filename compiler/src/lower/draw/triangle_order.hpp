// Orders a drawn mesh's triangles, so that a renderer need not seek its nearest surface.
#pragma once

#include <vector>

#include "vm/src/program/mesh_order.hpp"

namespace mote::compiler {

// Indices of the triangles, in an order that is right from every side if those that face away are
// left out. It is the given order if that is right, or if none is. The time goes as their square.
std::vector<std::size_t> covering_order(std::span<const vm::MeshTriangle> triangles);

}  // namespace mote::compiler
