#include "runtime/src/step/clock.hpp"

#include <algorithm>

#include "vm/src/base/counting.hpp"

namespace mote {

double clock_at(const Instance& instance, const vm::Program& program, double time) {
  const double clock = instance.clock + (time - instance.source_time);
  return clock_wraps(instance, program)
             ? clock - vm::floor_of(clock / program.duration) * program.duration
             : std::max(clock, 0.0);
}

bool start_again(Instance& instance, double time) {
  if (!instance.looping || instance.stop_time <= time) return false;
  instance.clock = 0;
  instance.source_time = time;
  instance.births_to_come = true;
  ++instance.round;
  return true;
}

}  // namespace mote
