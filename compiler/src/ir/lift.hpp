// Turns a loaded program back into a Module, so that the analyses serve `.mote` files too.
#pragma once

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

// Looks and meshes are left out.
Module lift(const vm::Program& program);

}  // namespace mote::compiler
