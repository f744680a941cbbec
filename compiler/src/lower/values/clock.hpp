// The time that an emitter keeps. An instance has one clock, and an included or played Effect may
// start later than that, end sooner, or loop by itself. In a fired one, the firing stands for the
// instance.
#pragma once

#include "compiler/src/lower/values/builder.hpp"

namespace mote::compiler {

// In seconds. By default it is the instance's clock.
struct Clock {
  float delay = 0;              // the instance's time at which this one starts
  float end = kInfinity;        // the instance's time at which births end
  float period = kInfinity;     // of a loop of its own
  float round_end = kInfinity;  // its own time at which births end, in each round of that
  float shown_from = 0;  // the instance's time until which it is prewarmed for a delayed Play

  [[nodiscard]] bool loops() const { return period != kInfinity; }

  // What it shows at the instance's `time`.
  [[nodiscard]] Value own_time(Builder& builder, Value time) const {
    if (!loops()) return delay == 0 ? time : builder(Op::Sub, time, constant(delay));
    // A moment that is a rounding before the start of a round belongs to that round.
    constexpr float kSlack = 1e-4F;
    const Value late =
        builder(Op::Mod, builder(Op::Sub, time, constant(delay - kSlack)), constant(period));
    return builder(Op::Max, builder(Op::Sub, late, constant(kSlack)), constant(0));
  }
};

}  // namespace mote::compiler
