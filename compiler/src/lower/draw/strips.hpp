// The shapes of the drawing ops that make strips. The draw stream draws them, and the update stream
// bounds them.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

bool is_strip(const Node& drawer);
bool is_sheet(const Node& node);

// Reports what does not suit the emitter's strips.
void check_strips(const EmitterLowering& emitter);

// Gives a newborn the edges of each of its sheets. `position` is where it is born, as stored.
void keep_sheet_edges(ParticleEnvironment& newborn, const Values& position);

// The operands of all the op's own attributes, in the world's axes.
Given strip_operands(ParticleEnvironment& environment, const Node& node, const Fields& fields);
// Those that only the draw stream has, and no file writes.
Given strip_fields(ParticleEnvironment& environment, const Node& node);

// How far from its position, or from its trail or the line between its ends, the op can draw.
// `points` are the stored position, and then a trail's.
Value strip_reach(ParticleEnvironment& environment, const Node& node, const Given& operands,
                  const Fields& fields, const Values& points);

}  // namespace mote::compiler
