// Moves an instance's source through a step: cuts the step into ticks that are short and lie within
// one round of a loop, and keeps the times among its step values up to date.
#pragma once

#include "runtime/src/instance.hpp"

namespace mote {

// The share of a step by which a time may be out: a float 1/50 is a hair short of a tick of 1/50.
inline constexpr double kStepSlack = 1e-6;

// Whether its clock starts again at the effect's duration.
inline bool clock_wraps(const Instance& instance, const vm::Program& program) {
  return program.loop || (instance.looping && program.duration >= vm::kMinLoopDuration &&
                          program.duration < kEndless);
}

// What its clock shows at `time`, which may be before or after the source's own.
double clock_at(const Instance& instance, const vm::Program& program, double time);

// How a loop that has no duration comes round. False if it is not looping.
bool start_again(Instance& instance);

class StepClock {
 public:
  // The step ends at `instance.stepped_to`. The source takes the last `source_dt` of it, if any.
  StepClock(Instance& instance, const vm::Program& program, double dt,
            std::optional<double> source_dt);

  // Even a step of no length has one tick, and so has one that the source sits out.
  vm::Tick next_tick();
  [[nodiscard]] bool finished() const { return finished_; }

 private:
  void set_time(double clock);

  Instance& instance_;
  const vm::Program& program_;
  std::optional<double> remaining_;
  bool finished_ = false;
};

}  // namespace mote
