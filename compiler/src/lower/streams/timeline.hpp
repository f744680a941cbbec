// The Spawns and Bursts of a fired file, as Emits of the particle that stands for each firing.
#pragma once

#include "compiler/src/lower/streams/emit.hpp"

namespace mote::compiler {

// In the init stream: seconds from the start of the file to its last birth, or infinity.
Value timeline_end(EmitterLowering& firings, const Family& family);

// At the end of the update stream.
void lower_timeline(EmitterLowering& firings, const Family& family, const ParentStep& step);

}  // namespace mote::compiler
