// Which emitters give birth in which.
#pragma once

#include "compiler/src/lower/context/emitter.hpp"

namespace mote::compiler {

// Fills in each emitter's parents, children and level. Reports an Emit that names no emitter, and a
// cycle whose depth has no bound.
void link_family(Family& family);

}  // namespace mote::compiler
