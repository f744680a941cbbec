// One step of some instances, in phases. Each runs across the instances of an effect.
//
// 1. On any thread, instances move and tick, which logs their own births.
// 2. On any thread, pages are updated, which logs the children of the living, their hits, and those
//    that change room. Large cohorts go in pieces.
// 3. On one thread, the emptied pages are freed and what was logged is handed out, job by job.
// 4. Level by level, parents first, each emitter with births is granted room on one thread, and its
//    newborn are initialised on any.
//
// No births are granted room until all deaths are known, and all that touches the pools has a
// fixed order. So the same births are dropped when memory runs out, whatever the number of threads.
#pragma once

#include "runtime/src/step/stride.hpp"

namespace mote {

// Takes what is awake of the instances, which are in order of play, through `dt` of the world's
// seconds, and their poses `share` of the way to their destinations. Each one's `stepped_to` is
// then its new time. Each must have its `ordinal`, and be counted in its effect's `awake`.
void step_instances(WorldState& world, std::span<const vm::Block> instances, double dt,
                    double share);

// Takes the instance alone through one step.
void replay(WorldState& world, Instance& instance, const Replay& past);

}  // namespace mote
