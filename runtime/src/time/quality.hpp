// Changes the world's quality tier while effects play.
#pragma once

#include "runtime/src/state/world_state.hpp"

namespace mote {

// Particles of an emitter that is now left out live on, unless they would last for long. Those go
// at once, and their Bursts fire again when the emitter comes back.
void change_quality(WorldState& world, std::uint32_t tier);

}  // namespace mote
