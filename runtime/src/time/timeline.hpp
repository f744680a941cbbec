// Turns the game's time into steps, and takes each instance through them from its start to its end.
#pragma once

#include "runtime/src/state/world_state.hpp"

namespace mote {

UpdateReport update_world(WorldState& world, double dt);

}  // namespace mote
