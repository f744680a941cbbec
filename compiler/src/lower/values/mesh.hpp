// The OBJ files of an effect, and the meshes that InitMesh gives birth on.
#pragma once

#include <functional>
#include <vector>

#include "compiler/src/input/obj.hpp"
#include "compiler/src/lower/values/lowering.hpp"

namespace mote::compiler {

// The index that `add` gives to the file that `written` names, the first time that `user` asks for
// it. It has at most `most` triangles. Throws SourceError.
std::size_t add_obj_once(Lowering& effect, const Text& written, Op user, std::size_t most,
                         const std::function<std::size_t(const std::vector<ObjTriangle>&)>& add);

// Its index in Module::meshes. Throws SourceError.
std::size_t add_birth_mesh(Lowering& effect, const Text& written);

}  // namespace mote::compiler
