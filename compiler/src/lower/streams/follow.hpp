// Both ends of `space="parent"`: what a parent shares, and how its followers take that.
//
// A parent keeps what is not constant of its axes and colour in channels. A follower inherits them
// at birth, keeps a copy, and in each step renews what it follows from its parent's lane.
#pragma once

#include "compiler/src/lower/context/particle.hpp"
#include "compiler/src/lower/streams/emit.hpp"

namespace mote::compiler {

// Before its init ops: gives a follower's newborn their frame.
void take_frame(EmitterLowering& emitter, const Family& family, const Birthplace& birthplace);
// After them: places the newborn if they are carried.
void place_newborn(EmitterLowering& emitter, const Birthplace& birthplace);
// Once the emitter has its other channels, adds those of its own frame and of the one that it
// shares.
void store_frames(EmitterLowering& emitter, const Family& family);

// Makes the fields of a carried particle those that ops act on.
void unplace(ParticleState& state);
// Moves the frame on to the end of a step of `dt`. Returns 0 for the particles whose parent is
// gone.
Value follow_parent(ParticleEnvironment& environment, const Family& family);
// At the end of the step: places the particle if it is carried, and works out what it shares.
void place_and_share(ParticleEnvironment& environment);

}  // namespace mote::compiler
