// The shape that a drawing op gives a particle. The draw stream draws it, and the update stream
// bounds it.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// Any number of stored vectors, in the world's axes.
Values drawn_vectors(ParticleEnvironment& environment, const Values& stored);

// The particle with its factors applied, in the world's axes.
Fields drawn_fields(ParticleEnvironment& environment);

// The operands of all the op's own attributes, in the world's axes.
Given geometry_operands(ParticleEnvironment& environment, const Node& node, const Fields& fields);

// How far from its position, or from its trail or the line between its ends, the op can draw.
Value geometry_reach(Builder& builder, const Node& node, const Given& operands,
                     const Fields& fields);

}  // namespace mote::compiler
