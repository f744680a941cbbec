// One step of some instances, in phases.
//
// 1. Each emitter decides its births and updates its pages, logging the children of the living,
// their
//    hits, and those that change room.
// 2. What was logged is handed out in that order: births are posted to their emitters.
// 3. Level by level, parents first, each waiting emitter is granted pages and initialises its
//    newborn, who may log more in turn.
//
// No births are granted pages until all deaths are known, and grants follow a fixed order, so the
// same births are dropped every time that memory runs out.
#pragma once

#include "runtime/src/scenery/border.hpp"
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
  double share = 0;  // of the way to their destinations that the poses go
};

class Step {
 public:
  // A step that is not `live` replays the past: nothing moves in it, and it reports no hits.
  Step(WorldState& world, bool live);

  void advance(Instance& instance, const Stride& stride);
  void give_births();

 private:
  void update_segments(Instance& instance, EmitterState& emitter, const Stride& stride);
  const vm::Surroundings& surroundings(const Instance& instance, const vm::Emitter& code,
                                       const Segment& segment);
  void post_batches(Instance& instance, vm::BatchRef first);
  void report_hit(Instance& instance, vm::Batch& hit);
  void give_birth(EmitterState& emitter, bool admit);

  struct WaitingList {
    vm::Block first = vm::Block::None;
    vm::Block last = vm::Block::None;
  };

  WorldState& world_;
  bool live_;
  Border border_;
  vm::Surroundings surroundings_;
  std::array<WaitingList, vm::kMaxEmitters> waiting_;  // by level
  std::uint32_t levels_ = 0;
  std::uint32_t waiting_count_ = 0;
};

// The share of its births that the instance gives at its distance.
double detail_share(const Instance& instance);

// Takes the instance alone through `steps` equal steps up to `stride.to`, at rest where it is.
void replay(WorldState& world, Instance& instance, const Stride& stride, int steps);

}  // namespace mote
