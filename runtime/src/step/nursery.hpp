// The last phase of a step: grants pages to the emitters that have births queued, in a fixed order,
// and has the newborn initialised, who may log more births in turn.
#pragma once

#include "runtime/src/step/post.hpp"

namespace mote {

void give_births(WorldState& world, Post& post, bool live);

}  // namespace mote
