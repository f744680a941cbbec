// The meshes that the Mesh op draws.
#pragma once

#include "compiler/src/lower/values/lowering.hpp"

namespace mote::compiler {

// The index in Module::tables of a MeshVertex list, for an OBJ file or a built-in mesh. Throws
// SourceError.
std::size_t add_drawn_mesh(Lowering& effect, const Text& name);

// From the origin to the furthest vertex.
float drawn_mesh_radius(const std::vector<float>& vertices);

}  // namespace mote::compiler
