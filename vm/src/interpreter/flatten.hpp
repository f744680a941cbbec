// Holds the particles of a flat world in their instance's plane.
#pragma once

#include "vm/src/interpreter/machine.hpp"

namespace mote::vm {

// For the lanes that are bound. Those that are `newborn` have their trails flattened too.
void flatten(Machine& machine, bool newborn);

}  // namespace mote::vm
