// The meshes that an effect names, and those that InitMesh gives birth on.
#pragma once

#include <vector>

#include "compiler/src/input/facet.hpp"
#include "compiler/src/lower/values/lowering.hpp"

namespace mote::compiler {

// What `add` makes of the file or built-in mesh that `written` names, the first time that `user`
// asks for it. It has at most `most` triangles, in the effect's axes. Throws SourceError.
MeshEntry add_mesh_once(Lowering& effect, const Text& written, Op user, std::size_t most,
                        MeshEntry (*add)(Lowering& effect, std::vector<Facet> facets));

// Its index in Module::meshes. Throws SourceError.
std::size_t add_birth_mesh(Lowering& effect, const Text& written);

}  // namespace mote::compiler
