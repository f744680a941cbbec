// Puts an instance at a time that it has yet to play up to: its prewarm's end, or that of a seek or
// a reload. It is then behind, and hidden until it has caught up.
#pragma once

#include "runtime/src/state/world_state.hpp"

namespace mote {

// Before its first step.
void start_instance(WorldState& world, Instance& instance);

// It will play from its latest start up to `seconds`, at rest where it is bound for.
void rewind(WorldState& world, Instance& instance, double seconds);

// Its source starts from the beginning, at the firing that has just been added for that.
void restart(WorldState& world, Instance& instance);

// Between updates: catches a rewound instance up, as far as the budget goes.
void replay_now(WorldState& world, Instance& instance);

}  // namespace mote
