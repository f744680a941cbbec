// Warns of a curve's keys that its input never comes to.
#pragma once

#include "compiler/src/analysis/ranges.hpp"
#include "compiler/src/input/diagnostics.hpp"

namespace mote::compiler {

// For a module that is as it was lowered.
void warn_of_unreached_keys(const Module& module, const Ranges& ranges, Diagnostics& diagnostics);

}  // namespace mote::compiler
