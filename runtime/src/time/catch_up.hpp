// Takes one instance through many steps at once: its prewarm, a seek, or the replay after a reload.
#pragma once

#include "runtime/src/state/world_state.hpp"

namespace mote {

// Before its first step. Runs its prewarm.
void start_instance(WorldState& world, Instance& instance);

// Takes every step, whatever that costs.
void seek_instance(WorldState& world, Instance& instance, double seconds);

// A seek whose cost is bounded: it passes over births that would have left no trace, or failing
// that, stops short. Both times count from the end of the prewarm; `stop_after` may be kNever.
void play_again(WorldState& world, Instance& instance, double seconds, double stop_after);

}  // namespace mote
