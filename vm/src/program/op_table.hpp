// The op table: everything that is known about an op, apart from its kernel. op_rows.hpp has the
// rows. The compiler's checks and lowering, the verifier, the disassembler, the XSD and the
// reference page all read it.
//
// An instruction's operands are single floats, in this order: its attributes, the fields that it
// reads, any repeated operands, then the fields that it writes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "vm/src/program/opcode.hpp"

namespace mote::vm {

enum class Stream : std::uint8_t { Setup, Tick, Init, Update, Draw };
inline constexpr std::array kStreams = {Stream::Setup, Stream::Tick, Stream::Init, Stream::Update,
                                        Stream::Draw};
inline constexpr std::array<std::string_view, kStreams.size()> kStreamNames = {
    "setup", "tick", "init", "update", "draw"};
constexpr std::string_view stream_name(Stream stream) {
  return kStreamNames[static_cast<std::size_t>(stream)];
}

// Where the compiler puts an op. Ops of one stage run in written order.
enum class Stage : std::uint8_t {
  Births,
  Shape,
  Init,
  Force,
  Limit,
  Set,
  Collide,
  Wrap,
  Factor,  // wherever size or colour is read
  Axes,
  Kill,
  Emit,
  Event,
  Draw,
  Light,
  Inserted,    // no element: the compiler adds it
  Arithmetic,  // no element: expressions compile to it
};

enum class Type : std::uint8_t {
  Float,
  Bool,  // 0 or 1
  Vec2,
  Vec3,
  Point,  // a Vec3 relative to the instance
  Color,
  Hit,    // the eleven floats of ParticleField::Hit
  Euler,  // three angles in the file; the nine entries of their matrix as operands

  // Immediates.
  Keyword,  // an index into the attribute's `keywords`
  Look,
  Table,
  Mesh,
  Curve,
  Gradient,
  Emitter,
  Counter,
  Integer,

  Text,  // no operand at all
};

// How far a value may vary.
enum class Vary : std::uint8_t { Constant, Instance, Particle, Pixel };

enum class Use : std::uint8_t {
  Operand,
  CompileTime,  // steers the compiler, and is not in the instruction
};

// What the compiler must know of an attribute besides its type.
enum class Role : std::uint8_t {
  None,
  // Of a force, a limit or a change. Each is turned into the axes that particles are stored in.
  Direction,      // in the instance's axes; up if it is unset
  WorldVector,    // in the world's axes
  OwnAxesSwitch,  // a Bool that puts the op's world vectors in the instance's axes instead
  // Of a shape, for a Spawn by screen area.
  Reach,    // from its centre
  Extents,  // its full size along each axis
};

// The default of an attribute that must be written.
inline constexpr std::string_view kRequired = "required";
// The default of an attribute whose absence means something that no value does.
inline constexpr std::string_view kUnset = "unset";

struct Attribute {
  std::string_view name;
  Type type = Type::Float;
  std::string_view fallback = {};  // the default as a file would write it, kRequired or kUnset
  std::string_view unit = {};
  std::string_view help = {};
  Vary vary = Vary::Particle;
  Use use = Use::Operand;
  // "a|b=c|d": three keywords, where c is another spelling of b.
  std::string_view keywords = {};
  Role role = Role::None;
  std::uint32_t since = 1;  // the first `.mote` version that has it; the loader gives older ones 0
};

// The operands that a file does not write: the particle's state and the compiler's plumbing.
// clang-format off
enum class ParticleField : std::uint8_t {
  Position, Velocity, Size, Color, Rotation, Spin, Age, Life, Key, Id, Depth, Variant,
  Strand,         // the instance's teleports before its birth
  Rest,           // 0, or the stamp under which it came to rest
  Direction,      // the launch direction that a shape gives
  Birthplace,     // what FinalizeInit adds to the position
  Carried,        // the instance's velocity, for InitVelocity to inherit
  Force, Drag,    // summed by the forces for Integrate
  StartPosition,  // the position before Integrate
  StartVelocity,
  Dt,
  Phase, Drift,   // Turbulence's turns so far, and the anchor's place in its field
  InstanceKey,    // which field that is
  Travel,         // the velocity of a surface
  Noted,          // 1 if anything reads the hit
  Stamp,          // a hash of all that a particle rests under
  Hit,            // its time in the step, or −1; 1 if it killed; its point, normal and velocity
  FaintBefore, Faint,    // how visible the particle is at each end of the step
  EmittedBefore, Emitted,  // the integral of an Emit's rate at each end of the step
  Remaining,      // seconds from the start of the particle's step to the end of the world's
  Salt,           // tells this op's random draws from every other's
  Counter,        // the slot that holds a Spawn's or Burst's progress
  Plain,          // 1 if the particles fit the smaller record
  Look,
  Tile,           // the tile, the next one, and how far the fade between them has gone
  Lit,
  Along,          // a ribbon's texture coordinate, if its form is RibbonForm::Runs
  Reach,          // how far from its points a particle is drawn
  AgeBefore,      // the age at the start of the step
  Colored,        // 1 if a mesh's table ends with its vertices' colours
  Teleports,      // as Strand, for a Ribbon
  Form,           // a RibbonForm
  End,            // the age at which a trail's head stops, or 0
  Cap,            // the joints ahead of a trail's head: 0, kImageCap or kRoundCap
  Corners,        // the bounces that follow a trail's points
  Topic,          // the index of an event, a trigger or a shape among the effect's
  Happened,       // 0 for the particles that have nothing to tell
  Normal,         // of the surface that was hit
  Result, Result3, Result4, Result9,
};
// clang-format on

struct FieldInfo {
  std::string_view name;
  Type type;
  std::uint32_t since = 1;  // as in Attribute
};
// clang-format off
inline constexpr std::array<FieldInfo, static_cast<std::size_t>(ParticleField::Result9) + 1> kFields = {{
  {"position", Type::Vec3}, {"velocity", Type::Vec3}, {"size", Type::Float}, {"color", Type::Color},
  {"rotation", Type::Float}, {"spin", Type::Float}, {"age", Type::Float}, {"life", Type::Float},
  {"key", Type::Float}, {"id", Type::Float}, {"depth", Type::Float}, {"variant", Type::Float},
  {"strand", Type::Float}, {"rest", Type::Float},
  {"direction", Type::Vec3}, {"birthplace", Type::Vec3}, {"carried", Type::Vec3},
  {"forces", Type::Vec3}, {"drag", Type::Float}, {"start", Type::Vec3}, {"startVelocity", Type::Vec3}, {"dt", Type::Float},
  {"phase", Type::Float}, {"drift", Type::Vec3}, {"instanceKey", Type::Float},
  {"travel", Type::Vec3}, {"noted", Type::Integer},
  {"stamp", Type::Float}, {"hit", Type::Hit}, {"faintBefore", Type::Float}, {"faint", Type::Float},
  {"emittedBefore", Type::Float}, {"emitted", Type::Float}, {"remaining", Type::Float},
  {"salt", Type::Integer}, {"counter", Type::Counter}, {"plain", Type::Integer},
  {"look", Type::Look}, {"tile", Type::Vec3}, {"lit", Type::Float},
  {"along", Type::Float}, {"reach", Type::Float}, {"ageBefore", Type::Float},
  {"colored", Type::Integer, 2},
  {"teleports", Type::Float, 2}, {"form", Type::Integer, 2},
  {"end", Type::Float, 2}, {"cap", Type::Integer, 2}, {"corners", Type::Integer, 2},
  {"topic", Type::Integer}, {"happened", Type::Float}, {"normal", Type::Vec3},
  {"result", Type::Float}, {"result", Type::Vec3}, {"result", Type::Color}, {"result", Type::Euler},
}};
// clang-format on
constexpr FieldInfo field_info(ParticleField field) {
  return kFields[static_cast<std::size_t>(field)];
}

// A short list that a constant expression can hold.
template <class T, std::size_t Capacity>
class List {
 public:
  constexpr List() = default;
  constexpr List(std::initializer_list<T> items) {
    for (const T& item : items) items_[size_++] = item;
  }
  [[nodiscard]] constexpr const T* begin() const { return items_.data(); }
  [[nodiscard]] constexpr const T* end() const { return items_.data() + size_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }

 private:
  std::array<T, Capacity> items_{};
  std::size_t size_ = 0;
};

using Attributes = List<Attribute, 16>;

// Which emitters an op suits.
enum class Suits : std::uint8_t {
  All,
  Moving,  // not beams, which have two ends and no velocity
};

// What an op does besides writing its outputs. An op with an effect is never moved or removed. One
// that Senses reads what lies outside its instance.
enum class SideEffect : std::uint8_t {
  None,
  Counts,
  Kills,
  Collides,
  Emits,
  Measures,
  Draws,
  Senses
};

struct OpInfo {
  Op op;
  std::string_view name;
  Stage stage;
  std::string_view help;
  Attributes attributes = {};
  List<ParticleField, 12> reads = {};
  List<ParticleField, 4> writes = {};
  Suits suits = Suits::All;
  SideEffect effect = SideEffect::None;
  std::string_view repeated = {};  // the name of the operands that any number of may follow
};

std::span<const OpInfo> op_table();
inline const OpInfo& op_info(Op op) { return op_table()[static_cast<std::size_t>(op)]; }

constexpr bool is_immediate(Type type) { return type >= Type::Keyword && type != Type::Text; }

// The operands that a value of this type takes.
constexpr std::uint32_t operand_width(Type type) {
  switch (type) {
    case Type::Vec2: return 2;
    case Type::Vec3:
    case Type::Point: return 3;
    case Type::Color: return 4;
    case Type::Euler: return 9;
    case Type::Hit: return 11;
    case Type::Text: return 0;
    default: return 1;
  }
}

// Calls `visit(const Attribute&)` for each input that the op always has, in operand order.
template <class Visit>
constexpr void for_each_input(const OpInfo& info, Visit visit) {
  for (const Attribute& attribute : info.attributes) {
    if (attribute.use == Use::Operand) visit(attribute);
  }
  for (const ParticleField field : info.reads) {
    const FieldInfo read = field_info(field);
    visit(Attribute{.name = read.name, .type = read.type, .since = read.since});
  }
}

// Without the repeated operands.
constexpr std::uint32_t input_count(const OpInfo& info) {
  std::uint32_t count = 0;
  for_each_input(info, [&](const Attribute& input) { count += operand_width(input.type); });
  return count;
}

constexpr std::uint32_t output_count(const OpInfo& info) {
  std::uint32_t count = 0;
  for (const ParticleField field : info.writes) count += operand_width(field_info(field).type);
  return count;
}

constexpr bool is_emit(Op op) { return op == Op::Emit || op == Op::TimedEmit; }

// Where the attribute or field of this name starts among the operands. The op must have it.
std::uint32_t input_offset(const OpInfo& info, std::string_view name);
bool allowed_in(const OpInfo& info, Stream stream);

// The values of keyword attributes, in the order of their lists.
enum class SpawnPer : std::uint8_t { Second, Meter, ScreenArea };
enum class EmitOn : std::uint8_t { Birth, Alive, Death, Collide };
enum class EventOn : std::uint8_t { Birth, Death, Collide, Test };

}  // namespace mote::vm
