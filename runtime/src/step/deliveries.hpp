// Logs the births that the game has given, as if each instance's tick had.
#pragma once

#include "runtime/src/step/job_merger.hpp"

namespace mote {

// After the instances have moved and ticked, in a step that is not replayed.
void deliver_births(const Step& step, std::span<const vm::Block> instances, JobMerger& merger);

}  // namespace mote
