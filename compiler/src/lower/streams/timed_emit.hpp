// An Emit whose children come in cycles, by its parent's age.
#pragma once

#include "compiler/src/lower/streams/emit.hpp"

namespace mote::compiler {

// If `value` goes linearly with one random draw by `key`, what it is at the two ends of that, and
// else itself twice.
Values drawn_ends(Builder& builder, Value value, Value key);

// The operands of a TimedEmit that a file gives.
struct Cycles {
  Values count;  // these two are as `drawn_ends` gives them
  Values interval;
  Value cycles;
  Value max_depth = constant(kInfinity);
};

class CycleLowering {
 public:
  // `identity` is as a Node's. `start` is of the init stream.
  CycleLowering(EmitterLowering& parent, std::string identity, const ParentStep& step, Value start);

  // The age of the next cycle.
  [[nodiscard]] Value due() const { return due_; }
  // The parent at that age, if that is in its step. It is where it is halfway through.
  [[nodiscard]] ParticleState when_due() const;
  // `bequest` has each float that the child inherits, at the two ends of the step. Returns the
  // cycles that have fired by then.
  Value emit(const Cycles& cycles, std::size_t child, const Values& bequest);

 private:
  Value add_channel(std::string_view name, Value first);

  EmitterLowering& parent_;
  std::string identity_;
  const ParentStep& step_;
  Value due_;
};

void lower_timed_emit(EmitterLowering& parent, const Node& node, const ParentStep& step,
                      std::size_t child, const Values& bequest);

}  // namespace mote::compiler
