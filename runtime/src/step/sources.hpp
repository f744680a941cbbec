// The first phase of a step: instances move, take up their Params and tick, and say which of their
// cohorts are to be updated.
#pragma once

#include "runtime/src/step/stride.hpp"

namespace mote {

// An effect's instances must be next to each other. Returns the jobs that did it.
std::span<const SourcesJob> advance_sources(const Step& step, std::span<const vm::Block> instances);

// The share of its births that the instance gives at its distance.
inline double detail_share(const Instance& instance) {
  const auto [full, none] = instance.detail;
  if (!(instance.view_distance > full) || none == kEndless) return 1;
  return instance.view_distance < none ? double{none - instance.view_distance} / (none - full) : 0;
}

}  // namespace mote
