// A direction that vanishes, as the velocity does when a particle stops, is drawn as it last was.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// How the names of the channels that keep them start.
inline constexpr std::string_view kHeadingChannels = "heading.last";

// Keeps each direction of a drawing op that changes with the particle. `end` is the particle after
// the update stream, whose code `builder` adds to.
void keep_headings(EmitterLowering& emitter, Builder& builder, const ParticleState& end);

// The attribute, or what it last was, in the axes that particles are stored in. Nothing unless it
// is kept.
std::optional<Values> kept_heading(ParticleEnvironment& environment, const Node& node,
                                   std::string_view name);

}  // namespace mote::compiler
