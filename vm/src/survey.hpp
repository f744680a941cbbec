// What is worked out about an emitter when it is loaded.
#pragma once

#include "vm/src/program.hpp"

namespace mote::vm {

// The emitter need not have been verified.
void survey(const Program& program, Emitter& emitter);

// Adds the channels that let a frame be drawn between two steps.
void add_saved_channels(Program& program);

}  // namespace mote::vm
