// Where an emitter's particles are.
#pragma once

#include <algorithm>
#include <array>
#include <limits>

namespace mote::vm {

// As positions are stored. It may also hold those that died in the last step.
struct Bounds {
  static constexpr float kFar = std::numeric_limits<float>::infinity();

  std::array<float, 3> low = {kFar, kFar, kFar};
  std::array<float, 3> high = {-kFar, -kFar, -kFar};
  float reach = 0;  // how far outside the box anything is drawn

  void add(const Bounds& more) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], more.low[axis]);
      high[axis] = std::max(high[axis], more.high[axis]);
    }
    reach = std::max(reach, more.reach);
  }
};

// Bounds as greatest values, so that one vector widens them: of −x, −y, −z, x, y, z and the reach.
struct alignas(32) Extremes {
  std::array<float, 8> greatest;

  void clear() { greatest.fill(-Bounds::kFar); }
  void write(Bounds& bounds) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      bounds.low[axis] = -greatest[axis];
      bounds.high[axis] = greatest[3 + axis];
    }
    bounds.reach = std::max(greatest[6], 0.0F);
  }
};

}  // namespace mote::vm
