// Hot reload: moves an effect's instances over to a new version of it.
#pragma once

#include "runtime/src/state/world_state.hpp"

namespace mote {

// On failure the instances play on as instances of the old version.
Status reload_effect(WorldState& world, std::uint32_t index, Effect fresh);

}  // namespace mote
