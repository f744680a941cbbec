#include "compiler/src/lower/streams/emit.hpp"

#include <fmt/format.h>

#include "compiler/src/lower/context/particle.hpp"
#include "compiler/src/lower/streams/timed_emit.hpp"
#include "vm/src/program/given.hpp"

namespace mote::compiler {
namespace {

using vm::EmitOn;

// It starts the name of an Inheritance that only the game gives.
constexpr char kGivenAttribute = '=';

// An inherited value at the two ends of the parent's step.
struct Ends {
  Values first;
  Values last = first;
};

// b − a, which is plainly zero where nothing has changed.
Values change(Builder& builder, const Values& a, const Values& b) {
  Values difference;
  for (std::size_t i = 0; i < a.size(); ++i) {
    difference.push_back(a[i] == b[i] ? constant(0) : builder(Op::Sub, b[i], a[i]));
  }
  return difference;
}

class EmitLowering {
 public:
  EmitLowering(EmitterLowering& parent, const Emission& emission, const ParentStep& step)
      : parent_(parent),
        node_(*emission.node),
        step_(step),
        builder_(step.builder),
        alive_(emission.on == EmitOn::Alive),
        at_end_(parent, step.builder, step.end) {}

  void lower(const EmitterLowering& child, std::size_t child_index) {
    check_attributes();
    if (alive_ && !node_.has("rate"))
      return lower_timed_emit(parent_, node_, step_, child_index, bequest(child));
    Given given = {{"emitter", {immediate(child_index)}},
                   {"remaining", {step_.remaining}},
                   {"dt", {step_.dt}},
                   {"rate", {constant(0)}},
                   {"emittedBefore", {constant(0)}},
                   {"emitted", {constant(0)}}};
    if (!node_.has("maxDepth")) given["depth"] = {constant(0)};
    if (step_.happened)
      given["count"] = {builder_(Op::Select, *step_.happened,
                                 attribute_operands(at_end_, node_, "count")[0], constant(0))};
    if (step_.happened && may_hit_again()) given["key"] = {key_of_hit(*step_.happened)};
    if (alive_) integrate_rate(given);
    given["inherited"] = bequest(child);
    Fields fields = step_.end.fields;
    apply_op(at_end_, node_, fields, given);
  }

 private:
  void check_attributes() {
    const auto refuse = [&](std::string_view name, std::string_view why) {
      if (!node_.has(name)) return;
      parent_.effect.diagnostics.error(node_.text(name).location,
                                       fmt::format("{}: {}", node_.context(name), why));
    };
    if (!alive_) refuse("rate", "this is only for on=\"alive\"; give a count");
    for (const std::string_view name : {"count", "start", "interval", "cycles"}) {
      if (alive_ && node_.has("rate")) refuse(name, "give this or a rate, and not both");
      if (!alive_ && name != "count") refuse(name, "this is only for on=\"alive\"");
    }
    if (!alive_ || node_.has("rate") || node_.has("start") || node_.has("cycles")) return;
    parent_.effect.diagnostics.error(
        node_.misspelt.value_or(node_.location),
        "Emit: on=\"alive\" needs a rate, or else a start or cycles for its count");
  }

  bool may_hit_again() {
    return std::ranges::any_of(parent_.source.in_stage(vm::Stage::Collide), [&](const Node* each) {
      return builder_.known(attribute_operands(at_end_, *each, "kill")[0]) != 1.0F;
    });
  }

  // So that the children of each bounce have draws of their own.
  Value key_of_hit(Value happened) {
    const Value hits = parent_.add_channels("hits", {constant(0)})[0];
    builder_.code().stores.push_back({hits, builder_(Op::Add, hits, happened)});
    const Value key = step_.end.fields.at(ParticleField::Key)[0];
    return builder_(Op::Select, hits, builder_(Op::Hash, key, hits), key);
  }

  // Each float that the child inherits, at the two ends of the step.
  Values bequest(const EmitterLowering& child) {
    Values pairs;
    for (const Inheritance& wanted : child.inherited) {
      Ends ends = {filled(wanted.inputs.parts.size(), 0)};
      parent_.effect.diagnostics.attempt("", [&] { ends = handed_over(wanted); });
      for (std::size_t i = 0; i < ends.first.size(); ++i)
        pairs.insert(pairs.end(), {ends.first[i], ends.last[i]});
    }
    return pairs;
  }

  // A fixed rate needs no channel, and its integral gathers no rounding error of its own.
  void integrate_rate(Given& given) {
    ParticleEnvironment in_middle(parent_, builder_, step_.middle);
    const Value rate =
        builder_(Op::Max, attribute_operands(in_middle, node_, "rate")[0], constant(0));
    given["rate"] = {rate};
    if (is_fixed_for_life(builder_.code(), rate)) {
      given["emittedBefore"] = {
          builder_(Op::Mul, step_.start.fields.at(ParticleField::Age)[0], rate)};
      given["emitted"] = {builder_(Op::Mul, step_.end.fields.at(ParticleField::Age)[0], rate)};
      return;
    }
    const Value before = parent_.add_channels("emitted", {constant(0)})[0];
    given["emittedBefore"] = {before};
    given["emitted"] = {builder_(Op::MulAdd, rate, step_.dt, before)};
    builder_.code().stores.push_back({before, given["emitted"][0]});
  }

  Ends handed_over(const Inheritance& wanted) {
    const std::string& name = wanted.name;
    if (name == "@inherit") return {attribute_operands(at_end_, node_, "inherit")};
    if (name == "@depth")
      return {{builder_(Op::Add, step_.end.fields.at(ParticleField::Depth)[0], constant(1))}};
    if (name == "@anchored") return {{constant(parent_.ir.local ? 0 : 1)}};
    if (name == "@normal") {
      const Placement placement = at_end_.placement();
      return {placement.nest().scaled(builder_, placement.own_vector(step_.hit_normal))};
    }
    if (name == kFiringTime) {
      const auto time_at = [&](ParticleState& state) {
        return Values{NestEnvironment(parent_.effect, builder_, parent_.nest, &state)
                          .base_time(wanted.location)};
      };
      return {time_at(alive_ ? step_.start : step_.end), time_at(step_.end)};
    }
    if (name == vm::kReceivedInlet || name[0] == kGivenAttribute)
      return {filled(wanted.inputs.parts.size(), 0)};
    if (name[0] != '@') return attribute(wanted);

    const Fields& from = alive_ ? step_.start.fields : step_.end.fields;
    if (name == "@position") {
      const Values& stored = from.at(ParticleField::Position);
      return {parent_.ir.local ? at_end_.placement().instance().offset(stored) : stored};
    }
    if (name == "@velocity") return {from.at(ParticleField::Velocity)};
    const Values zeros = filled(wanted.inputs.parts.size(), 0);
    if (!alive_) return {zeros};
    if (name == "@force") return {step_.integrated.at(ParticleField::Force)};
    if (name == "@drag") return {step_.integrated.at(ParticleField::Drag)};
    if (name == "@elapsed") return {zeros, {step_.dt}};
    // What LimitSpeed and Set did after Integrate is spread evenly over the step.
    const ParticleField field =
        name == "@shove" ? ParticleField::Position : ParticleField::Velocity;
    return {zeros, change(builder_, step_.integrated.at(field), step_.end.fields.at(field))};
  }

  Ends attribute(const Inheritance& wanted) {
    const auto read = [&](ParticleEnvironment& environment) {
      std::optional<Typed> value = environment.attribute(wanted.name, wanted.location);
      const Node* beam = parent_.source.first(Op::Beam);
      if (!value && beam != nullptr && (wanted.name == "from" || wanted.name == "to")) {
        value = read_attribute(environment, *beam, wanted.name, {3});
      }
      if (!value && std::ranges::count(kBuiltins, wanted.name) == 0) {
        throw SourceError(wanted.location, fmt::format("parent '{}' has no attribute '{}'",
                                                       parent_.source.name, wanted.name));
      }
      return convert(value ? *value : environment.builtin(wanted.name, wanted.location),
                     wanted.inputs.type(), wanted.location)
          .parts;
    };
    const Values last = read(at_end_);
    if (!alive_ || wanted.inputs.boolean) return {last};
    ParticleEnvironment at_start(parent_, builder_, step_.start);
    return {read(at_start), last};
  }

  EmitterLowering& parent_;
  const Node& node_;
  const ParentStep& step_;
  Builder& builder_;
  bool alive_;
  ParticleEnvironment at_end_;
};

template <class Test>
bool any_parent(const EmitterLowering& child, Test test) {
  return std::ranges::any_of(child.parents, test);
}

}  // namespace

bool is_fixed_for_life(const Code& update, Value value) {
  std::set<Value> seen;
  for (Values pending = {value}; !pending.empty();) {
    const Value next = pending.back();
    pending.pop_back();
    if (next.is_constant() || next.bank == Bank::Immediate || !seen.insert(next).second) continue;
    if (!next.is_temp()) {
      if (next.bank != Bank::Channel || std::ranges::count(update.stores, next, &Store::slot) != 0)
        return false;
      continue;
    }
    const Instruction& instruction = update.instructions[update.producer(next)];
    if (instruction.has_effect()) return false;
    pending.insert(pending.end(), instruction.inputs.begin(), instruction.inputs.end());
  }
  return true;
}

Typed inherit(EmitterLowering& child, const std::string& name, ValueType shape, Location location) {
  const auto found = std::ranges::find(child.inherited, name, &Inheritance::name);
  if (found != child.inherited.end()) return found->inputs;
  Typed inputs = {{}, shape.boolean, shape.color};
  for (std::size_t i = 0; i < shape.width; ++i) {
    inputs.parts.push_back(inherited_value(child.ir.inherited++));
  }
  child.inherited.push_back({name, inputs, location});
  return inputs;
}

Typed receive_attribute(EmitterLowering& emitter, const std::string& name, Typed own,
                        Location location) {
  const std::size_t width = own.parts.size();
  emitter.ir.inlets.push_back({name, emitter.ir.inherited, static_cast<std::uint32_t>(width)});
  Values given = inherit(emitter, kGivenAttribute + name, {width + 1}, location).parts;
  const Value is_given = given.back();
  given.pop_back();
  if (own.boolean) given[0] = emitter.init(Op::Select, given[0], constant(1), constant(0));
  own.parts = emitter.init.each(Op::Select, {{is_given}, given, own.parts});
  return own;
}

Birthplace lower_birthplace(EmitterLowering& emitter) {
  Builder& builder = emitter.init;
  const Lowering& effect = emitter.effect;
  const Placement placement(effect, builder, emitter.ir.local, input_value(vm::Input::Dt),
                            emitter_place(emitter, builder, &emitter.born));
  const Values instance = placement.origin();
  const Values origin = emitter.ir.local ? placement.nest().offset : instance;
  if (emitter.parents.empty() && !emitter.takes_places)
    return {origin, origin, filled(3, 0), constant(0), constant(0)};

  const auto take = [&](const char* name, std::size_t width) {
    return inherit(emitter, name, {width}, emitter.ir.location).parts;
  };
  const auto open_inlet = [&](std::string_view name, std::uint32_t width) {
    emitter.ir.inlets.push_back({std::string(name), emitter.ir.inherited, width});
    return inherit(emitter, std::string(name), {width}, emitter.ir.location).parts[0];
  };
  Value received = constant(0);
  if (emitter.takes_places) {
    open_inlet(vm::kPositionInlet, 3);
    open_inlet(vm::kAnchoredInlet, 1);
  }
  if (emitter.source.has(Op::Receive)) {
    open_inlet(vm::kVelocityInlet, 3);
    received = open_inlet(vm::kReceivedInlet, 1);
  }
  const bool moves = !emitter.parents.empty() || emitter.source.has(Op::Receive);
  const Value depth = emitter.parents.empty() ? constant(0) : take("@depth", 1)[0];
  Fields path = {{ParticleField::Position, take("@position", 3)},
                 {ParticleField::Velocity, moves ? take("@velocity", 3) : filled(3, 0)}};
  if (any_parent(emitter, [](const Emission& each) { return each.on == EmitOn::Alive; })) {
    path.insert({{ParticleField::Force, take("@force", 3)},
                 {ParticleField::Drag, take("@drag", 1)},
                 {ParticleField::Dt, take("@elapsed", 1)},
                 {ParticleField::Age, {constant(0)}}});
    apply_op(builder, Op::Integrate, path);
    path[ParticleField::Position] =
        builder.each(Op::Add, {path[ParticleField::Position], take("@shove", 3)});
    path[ParticleField::Velocity] =
        builder.each(Op::Add, {path[ParticleField::Velocity], take("@kick", 3)});
  }
  // A local parent's position, and the zeros of a birth with no parent, are relative to the
  // instance.
  const bool mixed = emitter.source.has(vm::Stage::Births) || emitter.takes_places ||
                     any_parent(emitter, [&](const Emission& each) {
                       return effect.module.emitters[each.parent].local != emitter.ir.local;
                     });
  if (mixed) {
    const Value anchored = take("@anchored", 1)[0];
    const Values travel = builder.each(
        Op::Mul,
        {placement.pace(vm::StepValue::TravelX),
         {builder(Op::Min, emitter.takes_places ? builder(Op::Max, depth, received) : depth,
                  constant(1))}});
    for (const auto& [field, carried] : {std::pair(ParticleField::Position, instance),
                                         std::pair(ParticleField::Velocity, travel)}) {
      Values& vector = path[field];
      vector = emitter.ir.local
                   ? builder.each(Op::Select,
                                  {{anchored},
                                   placement.unposed(builder.each(Op::Sub, {vector, carried})),
                                   vector})
                   : builder.each(Op::Select,
                                  {{anchored},
                                   vector,
                                   builder.each(Op::Add, {placement.posed(vector), carried})});
    }
  }
  if (emitter.ir.local && origin != filled(3, 0))
    path[ParticleField::Position] = builder.each(Op::Add, {path[ParticleField::Position], origin});
  const bool inherits =
      any_parent(emitter, [](const Emission& each) { return each.node->has("inherit"); });
  return {path[ParticleField::Position],
          origin,
          path[ParticleField::Velocity],
          inherits ? take("@inherit", 1)[0] : constant(0),
          depth,
          received};
}

void lower_emit(EmitterLowering& parent, const Family& family, const Emission& emission,
                const ParentStep& step) {
  EmitLowering(parent, emission, step).lower(family[emission.child], emission.child);
}

}  // namespace mote::compiler
