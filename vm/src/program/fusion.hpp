// Finds the runs of instructions that have a fused kernel.
#pragma once

#include <span>

#include "vm/src/program/program.hpp"

namespace mote::vm {

// Sets `starts` on the first instruction of each. The stream must have been verified.
void mark_fusions(std::span<Instruction> stream);

}  // namespace mote::vm
