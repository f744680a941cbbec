// A KillIf's or an Event's test along the whole of a step, so that no particle steps over a small
// region.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// Whether the test holds at the end of the step, or at a point on the straight way there where one
// of its comparisons begins to hold or comes nearest to it.
struct Swept {
  Value holds;
  Value at_end;
  std::vector<std::pair<Value, Value>>
      points;  // those on the way: the share of the step, and the test
};
Swept swept_test(ParticleEnvironment& at_end, const Node& node, const ParticleState& start);

}  // namespace mote::compiler
