// Both ends of an Emit: what a parent hands over, and how its child reads that.
//
// The VM knows only that a child inherits some floats, each of which may change linearly over the
// parent's step. A child born part of the way through takes the parent's starting motion and
// forces, and runs Integrate itself, so it starts exactly on the parent's path.
#pragma once

#include "compiler/src/lower/context/emitter.hpp"

namespace mote::compiler {

// Where a newborn starts from: its parent, a place that the game gives, or else the instance.
struct Birthplace {
  Values position;         // as positions are stored
  Values origin;           // the instance at that moment, likewise
  Values parent_velocity;  // zero without a parent
  Value inherit;           // the share of it that the child takes
  Value depth;
  Value received = constant(0);  // 1 if the game has given the birth
};
Birthplace lower_birthplace(EmitterLowering& emitter);

// Whether nothing that a value of the update stream is worked out from can change.
bool is_fixed_for_life(const Code& update, Value value);

// The child's reading of one of its parent's attributes.
Typed inherit(EmitterLowering& child, const std::string& name, ValueType shape, Location location);

// `own`, unless the game has given the Attribute of this name a first value.
Typed receive_attribute(EmitterLowering& emitter, const std::string& name, Typed own,
                        Location location);

// A parent's step. At birth, every state is the same one.
struct ParentStep {
  Builder& builder;
  ParticleState& start;
  ParticleState& middle;
  const Fields& integrated;  // just after Integrate
  ParticleState& end;
  Value remaining;  // seconds from its start to the end of the world's step
  Value dt;         // its own length, which death may have cut short
  Values hit_normal = filled(3, 0);
  std::optional<Value> happened = std::nullopt;  // 0 for the particles that are not to emit
};

// In the update stream, after the stores of `step.end` have been made.
void lower_emit(EmitterLowering& parent, const Family& family, const Emission& emission,
                const ParentStep& step);

}  // namespace mote::compiler
