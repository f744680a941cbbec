// One step of some instances, in phases.
//
// 1. On any thread, each instance decides its births and updates its pages, logging the children of
//    the living, their hits, and those that change room. Large segments follow in pieces.
// 2. On one thread, the emptied pages are freed and what was logged is handed out, job by job.
// 3. Level by level, parents first, each emitter with births is granted pages on one thread, and
//    its newborn are initialised on any.
//
// No births are granted pages until all deaths are known, and all that touches the pools has a
// fixed order. So the same births are dropped when memory runs out, whatever the number of threads.
#pragma once

#include "runtime/src/world_state.hpp"

namespace mote {

// Which parts of an instance take a step, and how far. Each goes from its own time to `to`.
struct Stride {
  enum class Source : std::uint8_t { Idle, Gives, Skips };  // one that skips gives no births
  enum class Segments : std::uint8_t { None, Awake, Asleep, All };

  double from = 0;
  double dt = 0;
  double to = from + dt;
  Source source = Source::Gives;
  Segments segments = Segments::All;
};

// Takes what is awake of the instances through `dt` of the world's seconds, and their poses `share`
// of the way to their destinations. Each one's `stepped_to` is then its new time.
void step_instances(WorldState& world, std::span<const vm::Block> instances, double dt,
                    double share);

// Takes the instance alone through `steps` equal steps up to `stride.to`, at rest where it is.
void replay(WorldState& world, Instance& instance, const Stride& stride, int steps);

// The share of its births that the instance gives at its distance.
double detail_share(const Instance& instance);

}  // namespace mote
