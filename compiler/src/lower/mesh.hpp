// The meshes that InitMesh gives birth on.
#pragma once

#include <vector>

#include "compiler/src/syntax/diagnostics.hpp"

namespace mote::compiler {

// The OBJ file that `path` names, as vm::Mesh::triangles. Throws SourceError.
std::vector<float> read_mesh(const Text& path, Diagnostics& diagnostics);

}  // namespace mote::compiler
