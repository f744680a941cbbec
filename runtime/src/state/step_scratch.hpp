// The parts of a step that threads take up, and what each leaves to be put in order afterwards.
#pragma once

#include <optional>

#include "runtime/src/base/workers.hpp"
#include "runtime/src/storage/storage.hpp"

namespace mote {

// What a job has logged, and the pages that it has emptied.
struct JobOutput {
  vm::BatchRef first = vm::BatchRef::None;
  vm::BatchRef end = vm::BatchRef::None;
  vm::BatchRef first_flash = vm::BatchRef::None;
  vm::BatchRef end_of_flashes = vm::BatchRef::None;
  bool overflowed = false;
  vm::Refused refused;
  vm::PageList emptied;

  void begin(const Worker& worker) {
    *this = {.first = worker.log.end(),
             .first_flash = worker.flashes.end(),
             .refused = worker.log.refused()};
  }
  void finish(const Worker& worker) {
    end = worker.log.end();
    end_of_flashes = worker.flashes.end();
    overflowed = worker.log.full();
    refused = {worker.log.refused().hits - refused.hits,
               worker.log.refused().events - refused.events};
  }
};

// Moves and ticks some instances.
struct SourcesJob {
  std::span<const vm::Block> instances;
  JobOutput output;
  // The emitters that have pages of their own, or more than one cohort.
  vm::Block first_left = vm::Block::None;
  vm::Block last_left = vm::Block::None;
  bool has_cohorts = false;  // some emitter has more than one
};

// Updates a shared page, or else a cohort's own pages or a piece of them.
struct PagesJob {
  Effect* effect = nullptr;
  std::uint16_t emitter_index = 0;
  SharedPage* shared = nullptr;

  EmitterState* emitter = nullptr;
  Cohort* cohort = nullptr;
  float dt = 0;
  bool large = false;         // the cohort has been cut into pieces
  bool newest_first = false;  // their order
  vm::PageList pages;
  vm::Bounds bounds;
  JobOutput output;
};

// Births that have been granted their room in one page.
struct GrantedBirths {
  static constexpr std::uint16_t kNone = 0xFFFF;

  EmitterState* emitter = nullptr;
  Cohort* cohort = nullptr;
  vm::Block page = vm::Block::None;  // None for the cohort's shared page
  std::uint32_t count = 0;
  std::uint64_t first_id = 0;
  std::uint16_t first_run = 0;
  std::uint16_t runs = 0;
  std::uint16_t next = kNone;  // in its job

  std::uint32_t survivors = 0;
  vm::Bounds bounds;
};

// Makes births of one emitter, for one instance or many.
struct BirthsJob {
  Effect* effect = nullptr;
  std::uint16_t emitter_index = 0;
  std::uint16_t first = 0;  // of its GrantedBirths
  std::uint16_t last = 0;
  std::uint16_t members = 0;
  std::uint32_t lanes = 0;
  std::uint32_t substeps = 0;  // of every member
  JobOutput output;
};

// Work beyond these is done in rounds. Their sizes, and not the number of threads, decide the order
// in which memory is freed and granted.
struct StepJobs {
  static constexpr std::size_t kRound = 256;

  std::array<SourcesJob, kRound> sources;
  std::array<PagesJob, 2 * kRound> pages;
  std::array<BirthsJob, kRound> births;
  std::array<GrantedBirths, 4 * kRound> granted;
  std::array<vm::BirthRun, 4 * vm::kMaxPageLanes> runs;
};

// What an instance matters: its priority, and then how near it is.
struct Rank {
  std::int32_t priority = 0;
  float distance = 0;
};

struct StepScratch {
  // All of it is in `memory`.
  StepScratch(vm::Region& memory, std::size_t instances)
      : jobs(memory.reserve<StepJobs>(1).data()),
        awake(memory.reserve<vm::Block>(instances)),
        ranking(memory.reserve<vm::Block>(instances)) {}

  // For the `turn`th instance of a walk through them all: fetches some bytes of one that will come.
  void prefetch_instance(const vm::Pools& pools, std::size_t turn, std::size_t bytes) const {
    constexpr std::size_t kAhead = 12;
    if (turn + kAhead < awake_count)
      vm::prefetch_far(pools.get<Instance>(awake[turn + kAhead]), bytes);
  }

  // Once particles have been born, or ranks have changed.
  void forget_ranking() {
    ranked.reset();
    least.reset();
  }

  StepJobs* jobs;
  // The instances that take the current step. Between steps, those that took the last: some may
  // have gone, but the rest tell a walk through the list what to prefetch.
  std::span<vm::Block> awake;
  std::size_t awake_count = 0;
  // A heap with the instance that matters least on top, made when it is first needed in a step or
  // after one. Before that, the step lines up its instances here.
  std::span<vm::Block> ranking;
  std::optional<std::size_t> ranked;  // an instance that ends spoils it
  std::optional<Rank> least;          // no instance with particles matters less
};

}  // namespace mote
