// An emitter's collision ops, and the one Collide that takes them together.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// The first hit of a step, or the one that killed.
struct Hit {
  Value time;  // from the start of the particle's step; negative if there was none
  Value killed;
  Values point, normal, velocity;
};

// Lists the surfaces, and returns the operands that place them.
Values lower_surfaces(EmitterLowering& emitter, Builder& builder);

// Sweeps from `start` to the environment's state, and changes that. The resting wake when any of
// `surfaces` or `causes` changes.
Hit lower_collide(ParticleEnvironment& environment, const Fields& start, const Values& surfaces,
                  const Values& causes);

}  // namespace mote::compiler
