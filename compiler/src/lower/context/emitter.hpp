// Lowers one emitter to its streams. Every attribute starts with channels of its own, and the
// optimiser takes away those that need none.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/src/lower/values/clock.hpp"
#include "compiler/src/lower/values/operands.hpp"

namespace mote::compiler {

// A particle's attributes at one point in a stream.
struct ParticleState {
  Fields fields;
  std::map<std::string, Outcome> attributes;  // the emitter's own
  std::optional<Value> before_end;  // seconds from that point to the end of the step, if any
  std::optional<Value> time;        // the instance's, where it is known directly
};

// One Emit op, as an edge between two emitters.
struct Emission {
  const Node* node;
  std::size_t parent;
  std::size_t child;
  vm::EmitOn on;
};

// Something that a child takes from its parent.
struct Inheritance {
  // What `parent.` was followed by, or one of the compiler's own, which start with '@'.
  std::string name;
  Typed inputs;  // as the child's init stream reads it
  Location location;
};

struct EmitterLowering {
  EmitterLowering(Lowering& lowering, std::size_t index);

  // Adds channels for `value`, which Init stores in them. Returns them.
  Values add_channels(const std::string& name, const Values& value);

  // A particle's number among those of its Spawn or Burst, or of one Emit of its parent.
  Value sibling(const Builder& reader);

  // Whether a child or the game can tell just when a particle hits something or dies.
  [[nodiscard]] bool shows_moments() const;

  Lowering& effect;
  const EmitterSource& source;
  EmitterIr& ir;
  Builder init;
  bool has_life;
  bool takes_places =
      false;  // the game can say where its births are; known once it has its tick stream
  Clock clock;
  ParticleState born;    // at the end of the init stream
  ParticleState stored;  // the channels
  Values trail;          // the channels of a Trail's points
  Values bounces;        // and of the seconds since each that is a corner
  // The channels that keep the last value of a drawing op's direction, by the attribute's name.
  std::map<std::pair<const Node*, std::string_view>, Values> headings;
  std::vector<std::pair<const Node*, vm::EventOn>> events;  // once its update stream is begun
  std::vector<Emission> parents;
  std::vector<Emission> children;
  std::vector<Inheritance> inherited;
  std::optional<Value> sibling_channel;
};

// All of an effect's emitters, in written order.
using Family = std::deque<EmitterLowering>;

void lower_tick(EmitterLowering& emitter);
// Parents come first where they can, so that a child knows the types of their attributes.
void lower_init(EmitterLowering& emitter, const Family& family);
// After every emitter's init stream, so that a parent knows what its children inherit.
void lower_update(EmitterLowering& emitter, const Family& family);
void lower_draw(EmitterLowering& emitter);

}  // namespace mote::compiler
