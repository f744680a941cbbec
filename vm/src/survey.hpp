// What is worked out about each emitter when its effect is loaded.
#pragma once

#include "vm/src/program.hpp"

namespace mote::vm {

// Fills in the fields that a file does not hold, and marks the fusions. `program` is verified.
void survey(Program& program);

// Adds the channels that let a frame be drawn between two steps.
void add_saved_channels(Program& program);

}  // namespace mote::vm
