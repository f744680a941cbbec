// Writes a Module as a `.mote` file, in the format that vm/src/program/bytecode.cpp reads.
#pragma once

#include "compiler/src/images.hpp"
#include "compiler/src/ir/ir.hpp"
#include "mote/compiler.hpp"

namespace mote::compiler {

// Gives the bytecode and its lines. Throws SourceError if the module is past one of the VM's
// limits.
Compilation encode(const Module& module, const Images& images, bool reuse_registers);

}  // namespace mote::compiler
