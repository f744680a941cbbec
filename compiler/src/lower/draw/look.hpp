// The attributes that every drawing op has: texture, region, blend, order and light.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// The operands `look`, `variant`, `tile` and `lit`.
Given paint_operands(ParticleEnvironment& environment, const Node& drawer);

bool has_builtin_texture(const Node& drawer);

}  // namespace mote::compiler
