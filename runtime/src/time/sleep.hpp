// Which parts of an instance are awake, and when sleepers are seen to.
//
// A sleeper is trimmed once a second, so that it finishes and frees its memory unseen. One that
// moves, or that lingers too long to replay on waking, dozes instead: it takes a long step now and
// then.
#pragma once

#include "runtime/src/time/catch_up.hpp"

namespace mote {

// Before a step: sets the instance's and its cohorts' flags from the views. One that is partly
// awake is brought up to `now` at once. Returns whether it is late: behind, or asleep and due to
// doze. `ahead` is as in CatchUp.
bool review_sleep(WorldState& world, Instance& instance, double ahead);

// Those that are behind come first, from the nearest; then those that have waited longest to doze.
// Equals go by `ordinal`.
void sort_by_urgency(const Storage& storage, std::span<vm::Block> late);

// Gives a late instance its turn at the budget.
void see_to(WorldState& world, Instance& instance, CatchUp turn);

// After a step: notes how far the instance reaches, for sleep by view, distance or room.
void measure_radius(WorldState& world, Instance& instance, double dt);

// Whether a view of these rooms may see any of the cohort.
bool is_seen(const Rooms& all, const RoomSet& rooms, Instance& instance, const vm::Emitter& code,
             const Cohort& cohort);

}  // namespace mote
