// What is worked out about each emitter whenever its file is read.
#pragma once

#include "vm/src/program/program.hpp"

namespace mote::vm {

// Fills in the fields that a file does not hold, and marks the fusions. `program` is verified.
void survey(Program& program);

}  // namespace mote::vm
