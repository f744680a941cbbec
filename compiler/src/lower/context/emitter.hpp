// Lowers one emitter to its streams. Every attribute starts with channels of its own, and the
// optimiser takes away those that need none.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/src/lower/context/placement.hpp"
#include "compiler/src/lower/values/clock.hpp"
#include "compiler/src/lower/values/operands.hpp"

namespace mote::compiler {

// A particle with a parent's frame, or with an Axes offset, is "carried": it has a position and a
// velocity of its own, which ops act on, besides those that it ends up with. These Attributes,
// which no file can name, hold its own and its latest offset.
inline constexpr const char* kOwnPosition = "own.position";
inline constexpr const char* kOwnVelocity = "own.velocity";
inline constexpr const char* kOwnOffset = "own.offset";

// A particle's attributes at one point in a stream.
struct ParticleState {
  Fields fields;
  std::map<std::string, Outcome> attributes;  // the emitter's own
  std::optional<Value> before_end;  // seconds from that point to the end of the step, if any
  std::optional<Value> time;        // the instance's, where it is known directly
  std::optional<ParentFrame> frame;
  bool placed = false;  // it is carried, and its fields are those that it ends up with

  // The position or velocity that ops act on.
  [[nodiscard]] const Values& own(ParticleField field) const;
  // As the draw stream will see it.
  [[nodiscard]] ParticleState shown() const { return {fields, attributes, {}, {}, frame, placed}; }
};

enum class Taken : std::uint8_t { Never, AtBirth, Always };

// What an emitter with `space="parent"` takes from its parent.
struct Following {
  std::size_t parent = 0;
  Taken position = Taken::Never;
  Taken rotation = Taken::Never;
  Taken scale = Taken::Never;
  Taken color = Taken::Never;
  bool dies_with_parent = false;
  bool from_origin =
      false;  // in a firing: it takes that one's position at birth, and not its parent's

  // Whether it looks for its parent in each step.
  [[nodiscard]] bool links() const {
    return dies_with_parent || position == Taken::Always || rotation == Taken::Always ||
           scale == Taken::Always || color == Taken::Always;
  }
};

// One Emit op, as an edge between two emitters. An emitter of firings has one for each Spawn and
// Burst of its file, but is not among the parents of that file's emitters.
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
  // Whether its drawing ops lie in other axes than the instance's.
  [[nodiscard]] bool has_axes() const { return following || source.has(Op::Axes); }
  [[nodiscard]] bool is_carried() const;
  // The nest that an Emit fires it with, or 0.
  [[nodiscard]] std::size_t firing() const { return effect.document.nests[nest].firing; }

  Lowering& effect;
  const EmitterSource& source;
  EmitterIr& ir;
  Builder init;
  bool has_life;
  bool takes_places =
      false;  // the game can say where its births are; known once it has its tick stream
  Clock clock;
  // Its place in Document::nests. An emitter of firings moves into theirs once it has worked it
  // out.
  std::size_t nest;
  Values fixed_point = filled(3, 0);  // the AttachPoint that it follows, if the game cannot move it
  ParticleState born;                 // at the end of the init stream
  ParticleState stored;               // the channels
  Values trail;                       // the channels of a Trail's points
  Values bounces;                     // and of the seconds since each that is a corner
  // The channels that keep the last value of a drawing op's direction, by the attribute's name.
  std::map<std::pair<const Node*, std::string_view>, Values> headings;
  std::vector<std::pair<const Node*, vm::EventOn>> events;  // once its update stream is begun
  std::vector<Emission> parents;
  std::vector<Emission> children;
  std::vector<Inheritance> inherited;
  std::optional<Value> sibling_channel;

  std::optional<Following> following;
  std::map<Value, Value> followed;  // a channel of its frame, and the parent's that it follows
  Value link;                       // the channel by which it finds its parent
  bool is_still = false;            // it is carried, and never has a velocity of its own

  bool has_followers = false;
  // The frame that they take, as constants and channels, and the Attribute that names each channel.
  ParentFrame shared;
  std::map<Value, std::string> shared_names;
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
