// The meshes that the Mesh op draws.
#pragma once

#include "compiler/src/lower/values/lowering.hpp"

namespace mote::compiler {

// A table of MeshVertex, and then any colours, for a file or a built-in mesh. Throws SourceError.
MeshEntry add_drawn_mesh(Lowering& effect, const Text& name);

// From the origin to the furthest vertex.
float drawn_mesh_radius(const Module& module, MeshEntry mesh);

}  // namespace mote::compiler
