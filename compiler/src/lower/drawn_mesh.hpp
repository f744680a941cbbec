// The meshes that the Mesh op draws.
#pragma once

#include "compiler/src/syntax/diagnostics.hpp"

namespace mote::compiler {

// The floats of a MeshVertex list, for an OBJ file or a built-in mesh. Throws SourceError.
std::vector<float> read_drawn_mesh(const Text& name, Diagnostics& diagnostics);

// From the origin to the furthest vertex.
float drawn_mesh_radius(const std::vector<float>& vertices);

}  // namespace mote::compiler
