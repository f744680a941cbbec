// Where an emitter's particles are.
#pragma once

#include <array>
#include <limits>

namespace mote::vm {

// As positions are stored, in the world's axes. It may also hold those that died in the last step.
struct Bounds {
  static constexpr float kFar = std::numeric_limits<float>::infinity();

  std::array<float, 3> low = {kFar, kFar, kFar};
  std::array<float, 3> high = {-kFar, -kFar, -kFar};
  float reach = 0;  // how far outside the box anything is drawn
};

}  // namespace mote::vm
