// The parts of a step that threads take up, and what each leaves to be put in order afterwards.
#pragma once

#include "runtime/src/instance.hpp"

namespace mote {

// What a job has logged, and the pages that it has emptied.
struct JobOutput {
  vm::BatchRef first = vm::BatchRef::None;
  vm::BatchRef end = vm::BatchRef::None;
  bool overflowed = false;
  std::uint64_t hits_refused = 0;
  vm::PageList emptied;

  void begin(const vm::BirthLog& log) {
    *this = {.first = log.end(), .hits_refused = log.hits_refused()};
  }
  void finish(const vm::BirthLog& log) {
    end = log.end();
    overflowed = log.full();
    hits_refused = log.hits_refused() - hits_refused;
  }
};

struct InstancesJob {
  std::span<const vm::Block> instances;
  JobOutput output;
  bool left_work = false;  // a segment that is put off, or segments to tidy
};

// A piece of a large segment.
struct PagesJob {
  EmitterState* emitter = nullptr;
  Segment* segment = nullptr;
  float dt = 0;
  bool newest_first = false;  // the order of its segment's pieces
  vm::PageList pages;
  vm::Bounds bounds;
  JobOutput output;
};

// One litter, or several that mix.
struct BirthsJob {
  std::uint32_t first = 0;
  std::uint32_t litters = 0;
  std::uint32_t births = 0;
  JobOutput output;
};

// Work beyond these is done in rounds. Their sizes, and not the number of threads, decide the order
// in which memory is freed and granted.
struct StepJobs {
  static constexpr std::size_t kRound = 256;

  std::array<InstancesJob, kRound> instances;
  std::array<PagesJob, 2 * kRound> pages;
  std::array<BirthsJob, kRound> births;
  std::array<vm::Litter, kRound> litters;
  std::array<Segment*, kRound> litter_segments;
  std::array<vm::BirthRun, 4 * vm::kMaxPageLanes> runs;
};

}  // namespace mote
