// Most of a setup stream reads no Param, and so gives every instance the same uniforms.
#pragma once

#include "vm/src/program/program.hpp"

namespace mote::vm {

// Runs that part once, and makes constants of its results. The other uniforms are numbered anew.
// The storage may have failed afterwards, and the program must then not be run.
void fold_fixed_uniforms(Program& program);

}  // namespace mote::vm
