// KillIf's test along the whole of a step, so that no particle steps over a small region.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// Whether the test holds at the end of the step, or at a point on the straight way there where one
// of its comparisons begins to hold or comes nearest to it.
Value swept_test(ParticleEnvironment& at_end, const Node& kill, const ParticleState& start);

}  // namespace mote::compiler
