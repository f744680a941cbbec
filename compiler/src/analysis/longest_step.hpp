// How long a step each emitter can take before its length shows in the particles.
#pragma once

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

// Sets each emitter's `longest_step`. It stays infinite where the step is a closed form.
void choose_longest_steps(Module& module);

}  // namespace mote::compiler
