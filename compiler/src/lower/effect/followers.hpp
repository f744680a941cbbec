// Ties each emitter with `space="parent"` to its parent.
#pragma once

#include "compiler/src/lower/context/emitter.hpp"

namespace mote::compiler {

// Once the family has its Emits and levels. It reports what does not suit a follower, and gives
// each its attach point and the axes that its particles are stored in.
void link_followers(Family& family);

}  // namespace mote::compiler
