// Finds the directions that cannot vanish, whose last value need not be kept.
#pragma once

#include "compiler/src/analysis/ranges.hpp"

namespace mote::compiler {

// The draw stream stops reading their channels, which the optimiser then removes.
void drop_lasting_headings(const Ranges& ranges, std::size_t index, EmitterIr& emitter);

}  // namespace mote::compiler
