// Hands out what a step's jobs have logged, in the order of the jobs.
#pragma once

#include "runtime/src/scenery/border.hpp"
#include "runtime/src/world_state.hpp"

namespace mote {

// What lies around one segment's particles in a step. It refers to itself.
struct SegmentSurroundings {
  // A step that is not `live` replays the past: nothing moves in it, and it reports no hits.
  SegmentSurroundings(const WorldState& world, bool live, const Instance& instance,
                      const vm::Emitter& code, const Segment& segment)
      : border{&world.rooms, segment.place},
        around{&world.colliders.scene(), !live || instance.missed_scene,
               live && instance.reports_hits,
               world.rooms.count() != 0 && !code.whole ? Border::inspect : nullptr, &border} {}
  SegmentSurroundings(const SegmentSurroundings&) = delete;
  SegmentSurroundings& operator=(const SegmentSurroundings&) = delete;
  ~SegmentSurroundings() = default;

  Border border;
  vm::Surroundings around;
};

class Post {
 public:
  explicit Post(WorldState& world);

  // Reports hits, settles migrants and queues births. It drops what one thread's log would have had
  // no room for.
  void deliver(const JobOutput& output);

  // Emitters with queued births wait by level, parents first.
  [[nodiscard]] std::uint32_t levels() const { return levels_; }
  [[nodiscard]] bool any_waiting() const { return waiting_count_ != 0; }
  // Calls `visit(emitter)` for those that wait at this level now.
  template <class Visit>
  void take_waiting(std::uint32_t level, Visit visit) {
    for (vm::Block block = std::exchange(waiting_[level], {}).first; block != vm::Block::None;) {
      EmitterState& emitter = world_.emitter(block);
      block = std::exchange(emitter.next_waiting, vm::Block::None);
      --waiting_count_;
      visit(emitter);
    }
  }

 private:
  struct WaitingList {
    vm::Block first = vm::Block::None;
    vm::Block last = vm::Block::None;
  };

  void drop(const Instance& instance, const vm::Batch& batch);
  void queue(Instance& instance, vm::BatchRef batch);
  void report_hit(Instance& instance, vm::Batch& hit);

  WorldState& world_;
  const vm::BirthLog& log_;
  std::size_t words_left_;
  std::uint32_t queued_ = 0;
  std::array<WaitingList, vm::kMaxEmitters> waiting_;
  std::uint32_t levels_ = 0;
  std::uint32_t waiting_count_ = 0;
};

}  // namespace mote
