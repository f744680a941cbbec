// Moves one instance through a step: cuts the step into ticks that are short and lie within one
// round of a loop, and keeps the instance's step values up to date.
#pragma once

#include <span>

#include "runtime/src/instances.hpp"

namespace mote {

class StepClock {
 public:
  StepClock(Instance& instance, const vm::Program& program, double dt,
            std::span<const Camera> views);

  // Advances the instance's clock. Even a step of no length has one tick.
  vm::Tick next_tick();
  [[nodiscard]] bool finished() const { return finished_; }

 private:
  void set(vm::StepValue value, float number, std::size_t offset = 0) {
    instance_.step[static_cast<std::size_t>(value) + offset] = number;
  }

  Instance& instance_;
  const vm::Program& program_;
  double remaining_;
  double speed_ = 0;
  double screen_share_ = 0;
  bool finished_ = false;
};

}  // namespace mote
