// Keeps particles moving that are so far from their anchor that a float rounds their steps away.
#pragma once

#include "runtime/src/storage/storage.hpp"

namespace mote {

// In the instance's own lengths. Within this, a step is out by under 0.04 mm.
inline constexpr float kFarFromAnchor = 1024;

inline bool reaches_far(const vm::Bounds& bounds) {
  const auto along = [&](std::size_t axis) {
    return std::max(-bounds.low[axis], bounds.high[axis]);
  };
  return std::max({along(0), along(1), along(2)}) > kFarFromAnchor;
}

// Before a step of `dt`: adds what rounding is about to take from each, in whole units of its last
// place, and so often that the mean is right.
void make_up_for_rounding(const Storage& storage, const EmitterState& emitter, const Cohort& cohort,
                          float dt);

}  // namespace mote
