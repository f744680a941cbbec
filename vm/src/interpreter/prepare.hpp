// All that can be worked out once for an effect that is to be played.
#pragma once

#include "vm/src/program/program.hpp"

namespace mote::vm {

// Rewrites a loaded program, which then no longer matches its file. With `interpolates`, particles
// get the channels that let a frame be drawn between two steps. False if the allocator refuses.
bool prepare(Program& program, bool interpolates);

}  // namespace mote::vm
