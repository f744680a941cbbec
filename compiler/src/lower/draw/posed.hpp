// Lays a drawing op in the particle's own axes, where it has any.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// Changes the op's operands, and adds those that stand in for fields.
void pose(ParticleEnvironment& environment, const Node& node, const Fields& fields,
          Given& operands);
// How far it can then draw, if it could draw as far as `reach` before.
Value posed_reach(ParticleEnvironment& environment, const Node& node, Value reach);

}  // namespace mote::compiler
