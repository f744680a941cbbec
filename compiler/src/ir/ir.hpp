// The compiler's form of a program: straight-line code in which each value is one float and is
// assigned once.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/src/input/source.hpp"
#include "vm/src/program/program.hpp"

namespace mote::compiler {

using vm::Bank;
using vm::Op;
using vm::Stream;

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

// As a vm::Operand, except that a Constant's index is its bits, a Register's is the number of the
// value (a temp), and a Channel is read as it was when the stream began.
struct Value {
  Bank bank = Bank::Constant;
  std::uint32_t index = 0;

  [[nodiscard]] bool is_temp() const { return bank == Bank::Register; }
  [[nodiscard]] bool is_constant() const { return bank == Bank::Constant; }
  [[nodiscard]] float number() const { return std::bit_cast<float>(index); }
  auto operator<=>(const Value&) const = default;
};
using Values = std::vector<Value>;

inline Value constant(float number) {
  return {Bank::Constant, std::bit_cast<std::uint32_t>(number)};
}

template <class Index>
Value in_bank(Bank bank, Index index, std::size_t offset = 0) {
  return {bank, static_cast<std::uint32_t>(static_cast<std::size_t>(index) + offset)};
}

template <class Index>
Value immediate(Index index) {
  return in_bank(Bank::Immediate, index);
}

inline Value step_value(vm::StepValue which) { return in_bank(Bank::Step, which); }
inline Value input_value(vm::Input which) { return in_bank(Bank::Input, which); }

// The floats that a child takes from its parent.
inline Value inherited_value(std::size_t index) {
  return in_bank(Bank::Input, vm::Input::Inherited, index);
}
inline bool is_inherited(Value value) {
  return value.bank == Bank::Input && value >= inherited_value(0);
}

struct Instruction {
  Op op = Op::Set;
  Values inputs;
  std::uint32_t first_temp = 0;  // its outputs are numbered from here
  Location location;

  [[nodiscard]] const vm::OpInfo& info() const { return vm::op_info(op); }
  [[nodiscard]] bool has_effect() const { return info().effect != vm::SideEffect::None; }
  [[nodiscard]] Values outputs() const;
  // The operands of an attribute or field, by its name in the op table.
  [[nodiscard]] std::span<const Value> input(std::string_view name) const;
  [[nodiscard]] std::size_t input_index(std::string_view name) const;
};

// All of a stream's stores happen together, at its end.
struct Store {
  Value slot;  // a Channel or a Uniform
  Value value;
};

struct Code {
  std::vector<Instruction> instructions;
  std::vector<Store> stores;
  std::uint32_t temps = 0;

  // Returns the outputs.
  Values append(Op op, Values inputs, Location location);
  // The index of the instruction whose output `temp` is.
  [[nodiscard]] std::size_t producer(Value temp) const;
  // The temps of the instructions from `first` on that are worked out from any of `sources`.
  [[nodiscard]] std::set<Value> dependents(std::size_t first, const Values& sources) const;
  // What goes into a channel or uniform, if anything does.
  [[nodiscard]] Value* stored_in(Value slot);
};

struct InletIr {
  std::string name;
  std::uint32_t first = 0;
  std::uint32_t width = 0;
};

struct EmitterIr {
  std::string name;
  Location location;
  bool local = false;
  std::uint32_t pose = 0;
  std::uint32_t capacity = vm::kNoCapacity;
  std::uint32_t level = 0;
  float longest_step = kInfinity;  // these two are as in vm::Emitter
  float linger = kInfinity;
  float longest_life = kInfinity;
  std::uint32_t uniforms = 0;
  std::uint32_t counters = 0;
  std::uint32_t inherited = 0;
  std::uint32_t min_quality = 0;
  std::vector<InletIr> inlets;  // with any, all that it inherits keeps its place
  std::vector<std::string> channels;
  std::array<Code, vm::kStreams.size()> streams;

  // A built-in comes before any Attribute of the same name.
  [[nodiscard]] std::optional<Value> channel(std::string_view channel_name) const;
  // Init stores `first` in it.
  Value add_channel(std::string channel_name, Value first);

  Code& operator[](Stream stream) { return streams[static_cast<std::size_t>(stream)]; }
  const Code& operator[](Stream stream) const { return streams[static_cast<std::size_t>(stream)]; }
};

struct ParamIr {
  std::string name;
  vm::Param layout;  // all but its name
};

struct CurveIr {
  vm::Interpolation interpolation = vm::Interpolation::Linear;
  std::uint32_t width = 1;
  std::vector<float> keys;

  [[nodiscard]] vm::Curve view() const { return {interpolation, width, keys, {}}; }
  bool operator==(const CurveIr&) const = default;
};

// One use of a curve that a file holds, for warnings.
struct WrittenCurve {
  struct Key {
    float input = 0;
    Location location;
  };
  Location op;                     // that of the instructions that read it
  std::set<std::uint32_t> tables;  // in Module::curves, which those read
  std::vector<Key> keys;
};

// As a PixelProgram.
struct PixelProgramIr {
  std::uint32_t values = 0;
  std::vector<PixelTexture> textures;
  std::vector<float> constants;
  std::vector<PixelInstruction> vertex;
  std::vector<PixelInstruction> pixel;

  bool operator==(const PixelProgramIr&) const = default;
};

struct LookIr {
  vm::LookSettings settings;
  std::vector<std::string> images = {""};  // its own texture, and then those of its program
  std::vector<Material> materials;
  PixelProgramIr program;

  bool operator==(const LookIr&) const = default;
};

struct AttachPointIr {
  std::string name;
  std::array<float, 3> position{};
};

struct Module {
  std::string name;
  Location location;
  float duration = 0;
  bool loop = false;
  float prewarm = 0;
  float linger = 0;
  bool z_up = false;
  std::vector<AttachPointIr> attach_points;
  std::vector<std::string> triggers;
  std::vector<std::string> shapes;
  std::vector<std::string> events;
  std::vector<LookIr> looks;
  std::map<std::string, Text> texture_files;  // where each name that is not built in was written
  std::vector<std::vector<float>> tables;
  std::vector<ParamIr> params;
  std::vector<CurveIr> curves;
  std::vector<WrittenCurve> written_curves;
  std::vector<std::vector<float>> meshes;  // as vm::Mesh::triangles
  std::vector<EmitterIr> emitters;

  std::size_t lowered_ops = 0;  // so far, in all streams and in constant values
  // The indices of what `add_curve` and `add_table` have added, by its hash.
  std::multimap<std::size_t, std::size_t> curves_by_hash;
  std::multimap<std::size_t, std::size_t> tables_by_hash;
};

// Adds to Module::lowered_ops. Throws LimitError when the effect has too many.
void count_ops(Module& module, std::size_t more, Location location);

// Calls `visit(Value&)` for every input and every stored value.
template <class AnyCode, class Visit>
void for_each_use(AnyCode& code, Visit visit) {
  for (auto& instruction : code.instructions) {
    for (auto& input : instruction.inputs) visit(input);
  }
  for (auto& store : code.stores) visit(store.value);
}

// Builds `code` anew. `replace(out, instruction)` gets each instruction with its inputs already
// replaced, and returns what its outputs become; it appends to `out` whatever they need.
void rewrite(Code& code, const std::function<Values(Code& out, const Instruction&)>& replace,
             Code start = {});

// Calls `visit(stream, emit)` for each Emit.
template <class Visit>
void for_each_emit(const EmitterIr& emitter, Visit visit) {
  for (const Stream stream : {Stream::Init, Stream::Update}) {
    for (const Instruction& instruction : emitter[stream].instructions) {
      if (vm::is_emit(instruction.op)) visit(stream, instruction);
    }
  }
}

// Each surface of a Collide has a radius, a bounce, a friction and a kill.
inline std::span<const Value> collide_materials(const Instruction& collide) {
  const std::span<const Value> all = collide.input("materials");
  return all.first(all.size() - (all.size() % 4 != 0 ? vm::kSurfacePlaceFloats : 0));
}

// The index of the emitter that an Emit gives birth in.
inline std::uint32_t emit_target(const Instruction& emit) { return emit.input("emitter")[0].index; }

inline vm::EmitOn emit_moment(const Instruction& emit) {
  if (emit.op == Op::TimedEmit) return vm::EmitOn::Alive;
  return static_cast<vm::EmitOn>(emit.input("on")[0].index);
}

// The children of each event, or of each second that the parent is alive; or the two ends of those
// of each cycle.
inline std::span<const Value> emit_amount(const Instruction& emit) {
  const bool is_steady = emit.op == Op::Emit && emit_moment(emit) == vm::EmitOn::Alive;
  return emit.input(is_steady ? "rate" : "count");
}

}  // namespace mote::compiler
