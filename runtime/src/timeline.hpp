// Turns the game's time into steps, and takes each instance through them from its start to its end.
#pragma once

#include "runtime/src/world_state.hpp"

namespace mote {

UpdateReport update_world(WorldState& world, double dt);

void seek_instance(WorldState& world, Instance& instance, double seconds);

// A seek whose cost is bounded: it passes over births that would have left no trace, or failing
// that, stops short. Both times count from the end of the prewarm; `stop_after` may be kNever.
void play_again(WorldState& world, Instance& instance, double seconds, double stop_after);

}  // namespace mote
