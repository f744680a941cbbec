// Brings an instance up to its time, within the world's budget of particle steps.
//
// Nothing that was born more than its emitter's `linger` ago has left a trace, so those births are
// skipped. The rest is replayed in long steps, which emitters cut into substeps as they need. One
// that plays from its start takes a game's short steps instead, for the first half of the budget:
// so a cheap seek gives the very bits that playing would.
#pragma once

#include "runtime/src/state/world_state.hpp"

namespace mote {

// In the instance's seconds.
struct CatchUp {
  double ahead = 0;     // from `now` until its poses are due at their destinations
  double least = 0;     // that it gains whatever the budget; kNever to finish
  bool dozing = false;  // it is all asleep, so its last steps may be long too
};

// Takes what is awake up to `now`, or if it is rewound or dozing, all of it. Returns whether it got
// there.
bool catch_up(WorldState& world, Instance& instance, const CatchUp& turn);

// Between updates: brings a sleeper up to `now` at once, before a change that must not reach into
// its past.
void settle_past(WorldState& world, Instance& instance);

// Frees the cohorts that would have died out by `now`.
void drop_the_dead(WorldState& world, Instance& instance);
// That, and takes the source past the births that would have left no trace.
void trim(WorldState& world, Instance& instance);

}  // namespace mote
