// Event: when it happens, and what the game is told.
#pragma once

#include "compiler/src/lower/streams/emit.hpp"

namespace mote::compiler {

// A fault is reported, and gives nothing.
std::optional<vm::EventOn> event_moment(const EmitterLowering& emitter, const Node& event);

// It happens at the end of `step`, or for a test, on the way there.
void lower_event(EmitterLowering& emitter, const Node& event, vm::EventOn on,
                 const ParentStep& step);

}  // namespace mote::compiler
