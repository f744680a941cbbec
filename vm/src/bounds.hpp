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

}  // namespace mote::vm
