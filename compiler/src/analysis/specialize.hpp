// Choices that rest on the ranges of values. They are made with and without the optimiser, so that
// both draw the same picture.
#pragma once

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

// Marks the billboards that fit the smaller record, makes the reach of bounds constant where it
// can, and drops the checks on sizes and colours that cannot turn non-finite, and on directions
// that cannot vanish.
void specialize(Module& module);

}  // namespace mote::compiler
