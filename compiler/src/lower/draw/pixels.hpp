// A drawing op's Pixel and Vertex elements.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// Gives `look`, which is otherwise complete, its program. Returns the operands that are its values.
// `tile` is the op's operand of that name. Faults are reported.
Values lower_pixels(ParticleEnvironment& particle, const Node& drawer, const Values& tile,
                    LookIr& look);

// Whether a nest's tint is applied by the op's pixel program, and not to the particle's colour.
bool tints_by_pixel(ParticleEnvironment& particle, const Node& drawer, Blend blend);

}  // namespace mote::compiler
