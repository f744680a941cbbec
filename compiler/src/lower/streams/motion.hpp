// What moves a particle in a step, written so that the step's length shows as little as it can.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// The op's directions, in the axes that particles are stored in.
Given stored_vectors(ParticleEnvironment& environment, const Node& node);

// For Integrate: dv/dt = `sum` − `drag` × v.
struct Forces {
  Values sum;
  Value drag;
};

// `middle` is the particle halfway through the step, with the velocity that it started with.
Forces lower_forces(EmitterLowering& emitter, Builder& builder, const ParticleState& middle,
                    Value dt);

// Where a Set makes the velocity a function of the position, bends the straight move that has led
// to `end` into one along that flow.
void follow_flow(EmitterLowering& emitter, Builder& builder, const ParticleState& start,
                 const ParticleState& middle, ParticleState& end, Value dt);

}  // namespace mote::compiler
