// Turns the flashes and remains that a step has logged into afterimages.
#pragma once

#include "runtime/src/step/stride.hpp"

namespace mote {

// At the end of the step of `instances`. `newest` links to the batches that were logged before it.
// They are grouped by instance and emitter, so a frame does not show which pages they were in.
void keep_afterimages(const Step& step, std::span<const vm::Block> instances, vm::BatchRef newest);

}  // namespace mote
