#include "runtime/src/step/clock.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/src/poses.hpp"
#include "vm/src/random.hpp"

namespace mote {

double clock_at(const Instance& instance, const vm::Program& program, double time) {
  const double clock = instance.clock + (time - instance.source_time);
  return clock_wraps(instance, program)
             ? clock - vm::floor_of(clock / program.duration) * program.duration
             : std::max(clock, 0.0);
}

bool start_again(Instance& instance) {
  if (!instance.looping || instance.stop_time <= instance.now) return false;
  instance.clock = 0;
  instance.source_time = instance.now;
  instance.births_to_come = true;
  ++instance.round;
  return true;
}

StepClock::StepClock(Instance& instance, const vm::Program& program, double dt,
                     std::optional<double> source_dt)
    : instance_(instance), program_(program), remaining_(source_dt) {
  set_step_value(instance_, vm::StepValue::Dt, static_cast<float>(dt));
  set_step_value(instance_, vm::StepValue::ViewDistance, instance.view_distance);
  set_step_value(instance_, vm::StepValue::StepKey,
                 std::bit_cast<float>(vm::derive_key(instance.key, instance.steps++)));
}

void StepClock::set_time(double clock) {
  for (std::size_t pose = 0; pose < instance_.pose_count; ++pose)
    set_step_time(instance_.step_values(pose), clock);
  set_step_value(instance_, vm::StepValue::RoundKey,
                 std::bit_cast<float>(vm::derive_key(~instance_.key, instance_.round)));
}

vm::Tick StepClock::next_tick() {
  if (!remaining_) {
    const double clock = clock_at(instance_, program_, instance_.stepped_to);
    set_time(clock);
    finished_ = true;
    return {
        .from = clock, .to = clock, .step_end = clock, .round = instance_.round, .spawning = false};
  }
  // Sixty steps of 1/60 s may add up to a hair under 1.
  constexpr double kSlack = 1e-9;
  const double from = instance_.clock;
  double length = std::min(*remaining_, vm::kMaxTickSeconds);
  // It may have been stopped while it slept.
  const double until_stop = instance_.stop_time - instance_.source_time;
  const bool spawning = until_stop > kSlack;
  if (spawning) length = std::min(length, until_stop);
  const bool wraps =
      clock_wraps(instance_, program_) && from + length >= program_.duration - kSlack;
  if (wraps) length = std::clamp(program_.duration - from, 0.0, length);
  const vm::Tick tick = {.from = from,
                         .to = from + length,
                         .step_end = from + *remaining_,
                         .round = instance_.round,
                         .spawning = spawning};
  set_time(tick.to);

  *remaining_ -= length;
  finished_ = !wraps && *remaining_ <= 0;
  instance_.source_time = finished_ ? instance_.stepped_to : instance_.source_time + length;
  instance_.clock = wraps ? 0 : tick.to;
  instance_.round += wraps ? 1 : 0;
  if (wraps && !instance_.looping)
    instance_.stop_time = std::min(instance_.stop_time, instance_.source_time);
  return tick;
}

}  // namespace mote
