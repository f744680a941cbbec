// Keeps the particles whose trails outlast them, as afterimages that last until those have run out.
#pragma once

#include "runtime/src/step/stride.hpp"

namespace mote {

// Moves the remains that are queued at emitters into those of their afterimages that have room.
void add_to_remains(const Step& step);

// Gives new afterimages to those that it has left in this emitter's queue.
void keep_remains(const Step& step, const Instance& instance, const EmitterState& emitter);

// At the end of a step of the world. They go with their instance while it plays, and then by
// themselves.
void age_remains(WorldState& world, double dt);

}  // namespace mote
