// The shape that a drawing op gives a particle, unless that is a strip. The draw stream draws it,
// and the update stream bounds it.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// Any number of vectors, from the instance's axes to the world's.
Values drawn_directions(ParticleEnvironment& environment, const Values& own);

// A length whose range the analyses can tell.
Value bounded_length(Builder& builder, const Values& vector);

// Any number of stored vectors, in the world's axes.
Values drawn_vectors(ParticleEnvironment& environment, const Values& stored);

// The particle with its factors applied, in the world's axes.
Fields drawn_fields(ParticleEnvironment& environment);
// The same for one drawing op, which may have a size and a roll of its own.
Fields fields_of_drawer(ParticleEnvironment& environment, const Node& node, Fields fields);

// The operands of all the op's own attributes, in the world's axes.
Given geometry_operands(ParticleEnvironment& environment, const Node& node, const Fields& fields);

// How far from its position the op can draw.
Value geometry_reach(Builder& builder, const Node& node, const Given& operands,
                     const Fields& fields);

}  // namespace mote::compiler
