// Hands out what a step's jobs have logged, in the order of the jobs. Where that order shows, as it
// does for hits and under a budget, it goes by rank instead: so nothing that the game sees depends
// on which instances share a page.
#pragma once

#include "runtime/src/step/stride.hpp"

namespace mote {

class JobMerger {
 public:
  explicit JobMerger(const Step& step);

  // Takes a job's log, and drops what one thread's would have had no room for.
  void deliver(const JobOutput& output);
  // Afterwards all the hits and events so far are reported, the migrants settled and the births
  // queued.
  void finish();

  // It links to the one before.
  [[nodiscard]] vm::BatchRef newest_flash() const { return newest_flash_; }

  // Emitters with queued births wait by level, parents first.
  [[nodiscard]] std::uint32_t levels() const { return levels_; }
  [[nodiscard]] bool any_waiting() const { return waiting_count_ != 0; }
  // Calls `visit(emitter)` for those that wait at this level now. Births for the level that are
  // delivered meanwhile are kept for the next call, so it cannot matter when they come.
  template <class Visit>
  void take_waiting(std::uint32_t level, Visit visit) {
    taken_level_ = level;
    vm::Block block = std::exchange(waiting_[level], {}).first;
    vm::Block scout = block;
    for (int lead = 0; lead < kScoutLead; ++lead) scout = send_scout(scout);
    while (block != vm::Block::None) {
      scout = send_scout(scout);
      EmitterState& emitter = storage_.emitter(block);
      block = std::exchange(emitter.next_waiting, vm::Block::None);
      --waiting_count_;
      visit(emitter);
    }
    taken_level_.reset();
    hand_out(std::exchange(kept_, {}).first);
  }

 private:
  static constexpr int kScoutLead = 4;

  // Fetches what admitting this waiting emitter will read, and returns the next.
  [[nodiscard]] vm::Block send_scout(vm::Block waiting) const {
    if (waiting == vm::Block::None) return waiting;
    const EmitterState& emitter = storage_.emitter(waiting);
    vm::prefetch_far(&storage_.instance_of(emitter), vm::kCacheLine);
    vm::prefetch_far(&log_.at(emitter.queued), sizeof(vm::Batch));
    if (emitter.next_waiting != vm::Block::None)
      vm::prefetch_far(&storage_.emitter(emitter.next_waiting), 2 * vm::kCacheLine);
    return emitter.next_waiting;
  }

  struct WaitingList {
    vm::Block first = vm::Block::None;
    vm::Block last = vm::Block::None;
  };

  struct BatchList {
    vm::BatchRef first = vm::BatchRef::None;
    vm::BatchRef last = vm::BatchRef::None;
  };

  [[nodiscard]] Instance& sender(const vm::Batch& batch) const {
    return *storage_.instances.at(vm::Block{batch.order});
  }
  void append(BatchList& list, vm::BatchRef batch) const;
  void hand_out(vm::BatchRef list);
  vm::BatchRef merged(vm::BatchRef earlier, vm::BatchRef later) const;
  void end_run();
  void drop(const Instance& instance, const vm::Batch& batch);
  void queue(Instance& instance, vm::BatchRef batch);
  void report_event(Instance& instance, vm::Batch& logged);
  void report_hit(Instance& instance, vm::Batch& hit);

  WorldState& world_;
  Storage& storage_ = world_.storage;
  const vm::BirthLog& log_;
  std::size_t words_left_;
  bool order_shows_;
  // What waits for `finish`: the latest run of rising ranks, and lists that are merged from 1, 2, 4
  // and more such runs.
  BatchList run_;
  std::array<vm::BatchRef, 32> sorted_;
  std::uint32_t runs_ = 0;  // a bit for each of those lists that is in use
  std::uint32_t queued_ = 0;
  std::array<WaitingList, vm::kMaxEmitters> waiting_;
  std::optional<std::uint32_t> taken_level_;
  BatchList kept_;  // for it
  vm::BatchRef newest_flash_ = vm::BatchRef::None;
  std::uint32_t levels_ = 0;
  std::uint32_t waiting_count_ = 0;
};

}  // namespace mote
