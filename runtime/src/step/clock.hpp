// Moves an instance's source through a step: cuts the step into ticks that are short and lie within
// one round of a loop, and keeps the times among its step values up to date.
#pragma once

#include <algorithm>
#include <bit>

#include "runtime/src/storage/poses.hpp"
#include "vm/src/base/random.hpp"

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

// How a loop that has no duration comes round at `time`. False if it is not looping.
bool start_again(Instance& instance, double time);

class StepClock {
 public:
  // The step ends at `instance.stepped_to`. The source takes the last `source_dt` of it, unless
  // that is negative.
  void begin(Instance& instance, const vm::Program& program, double dt, double source_dt) {
    instance_ = &instance;
    program_ = &program;
    remaining_ = source_dt;
    sits_out_ = source_dt < 0;
    const std::uint32_t step = instance.steps++;
    set_step_value(instance, vm::StepValue::Dt, static_cast<float>(dt));
    set_step_value(instance, vm::StepValue::ViewDistance, instance.view_distance);
    if (program.reads_step_key)
      set_step_value(instance, vm::StepValue::StepKey,
                     std::bit_cast<float>(vm::derive_key(instance.key, step)));
  }

  // Even a step of no length has one tick, and so has one that the source sits out. It leaves the
  // tick's `detail`.
  void next_tick(vm::Tick& tick, double longest) {
    Instance& instance = *instance_;
    tick.round = instance.round;
    if (sits_out_) {
      tick.from = tick.to = tick.step_end = clock_at(instance, *program_, instance.stepped_to);
      tick.spawning = false;
      finished_ = true;
      return set_time(tick.to);
    }
    // Sixty steps of 1/60 s may add up to a hair under 1.
    constexpr double kSlack = 1e-9;
    const double from = tick.from = instance.clock;
    double length = std::min(remaining_, longest);
    // It may have been stopped while it slept.
    const double until_stop = instance.stop_time - instance.source_time;
    tick.spawning = until_stop > kSlack;
    if (tick.spawning) length = std::min(length, until_stop);
    const bool wraps =
        clock_wraps(instance, *program_) && from + length >= program_->duration - kSlack;
    if (wraps) length = std::clamp(program_->duration - from, 0.0, length);
    const double to = tick.to = from + length;
    tick.step_end = from + remaining_;
    set_time(to);

    remaining_ -= length;
    finished_ = !wraps && remaining_ <= 0;
    instance.source_time = finished_ ? instance.stepped_to : instance.source_time + length;
    instance.clock = wraps ? 0 : to;
    if (!wraps) return;
    ++instance.round;
    if (!instance.looping) instance.stop_time = std::min(instance.stop_time, instance.source_time);
  }

  [[nodiscard]] bool sits_out() const { return sits_out_; }
  [[nodiscard]] bool finished() const { return finished_; }

 private:
  void set_time(double clock) const {
    for (std::size_t pose = 0; pose < instance_->pose_count; ++pose)
      set_step_time(instance_->step_values(pose), clock);
    if (program_->reads_round_key)
      set_step_value(*instance_, vm::StepValue::RoundKey,
                     std::bit_cast<float>(vm::derive_key(~instance_->key, instance_->round)));
  }

  Instance* instance_;
  const vm::Program* program_;
  double remaining_;
  bool sits_out_;
  bool finished_;
};

}  // namespace mote
