// The part of the update stream that keeps where each particle of a Trail has been.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// Adds their channels to the emitter. `environment` is of the end of the step. Returns the points
// as they are then.
Values record_trail(ParticleEnvironment& environment, const Node& trail, const Fields& start);

}  // namespace mote::compiler
