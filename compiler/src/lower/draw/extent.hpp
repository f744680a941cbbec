// The end of the update stream: where each particle has been, and how far it is drawn.
#pragma once

#include "compiler/src/lower/context/emitter.hpp"

namespace mote::compiler {

// Records the points of a Trail, and emits Bounds.
void lower_extent(EmitterLowering& emitter, Builder& builder, const ParticleState& start,
                  const ParticleState& end);

}  // namespace mote::compiler
