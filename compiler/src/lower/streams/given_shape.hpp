// InitMesh on a Shape that the game gives.
#pragma once

#include "compiler/src/lower/streams/birth.hpp"

namespace mote::compiler {

// A fault is reported.
void lower_given_shape(BirthEnvironment& environment, const Node& node);

}  // namespace mote::compiler
