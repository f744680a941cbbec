// An Emit whose children come in cycles, by its parent's age.
#pragma once

#include "compiler/src/lower/streams/emit.hpp"

namespace mote::compiler {

// `bequest` has each float that the child inherits, at the two ends of the step.
void lower_timed_emit(EmitterLowering& parent, const Node& node, const ParentStep& step,
                      std::size_t child, const Values& bequest);

}  // namespace mote::compiler
