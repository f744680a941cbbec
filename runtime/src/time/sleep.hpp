// Which parts of an instance are awake, and how sleepers catch up.
//
// Nothing that was born more than the effect's `linger` ago is alive. So whatever has slept for
// longer skips what came before: a cohort is emptied, and the source passes over its births. The
// rest is replayed on waking, in a bounded number of steps. Sleepers are trimmed like that once a
// second, so they also finish and free their memory unseen. An effect that lingers too long to
// replay dozes instead: it takes one step a second.
#pragma once

#include "runtime/src/state/world_state.hpp"

namespace mote {

// Sets the instance's and its cohorts' flags from the views, and brings what is awake up to
// `instance.now`. Returns whether it did any work on a sleeper, which may so have finished.
bool review_sleep(WorldState& world, Instance& instance);

// After a step: notes how far the instance reaches, for sleep by view or distance.
void measure_radius(WorldState& world, Instance& instance, double dt);

// Whether a view of these rooms may see any of the cohort.
bool is_seen(const Rooms& all, const RoomSet& rooms, Instance& instance, const vm::Emitter& code,
             const Cohort& cohort);

}  // namespace mote
