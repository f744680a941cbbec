#include "compiler/src/lower/context/particle.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "compiler/src/input/names.hpp"
#include "compiler/src/input/other_words.hpp"
#include "compiler/src/lower/context/particle_axes.hpp"
#include "compiler/src/lower/values/given.hpp"

namespace mote::compiler {
namespace {

constexpr std::array kAssignable = {
    ParticleField::Position, ParticleField::Velocity, ParticleField::Size, ParticleField::Color,
    ParticleField::Rotation, ParticleField::Spin,     ParticleField::Life};

}  // namespace

std::optional<ParticleField> builtin_field(std::string_view name) {
  for (const ParticleField field : kAssignable) {
    if (vm::field_info(field).name == name) return field;
  }
  for (const ParticleField field :
       {ParticleField::Age, ParticleField::Id, ParticleField::Depth, ParticleField::Variant}) {
    if (vm::field_info(field).name == name) return field;
  }
  return std::nullopt;
}

Value from_variant_on(ParticleEnvironment& environment, std::size_t variant, Value value,
                      Value earlier) {
  if (variant == 0 || value == earlier) return value;
  Builder& builder = environment.builder;
  const Value own = environment.state.fields.at(ParticleField::Variant)[0];
  return builder(Op::Select, builder(Op::Less, own, constant(static_cast<float>(variant))), earlier,
                 value);
}

Value positive_life(Builder& builder, Value life) {
  return builder(Op::Max, life, constant(1e-9F));
}

ParticleEnvironment::ParticleEnvironment(EmitterLowering& owner, Builder& code,
                                         ParticleState& particle)
    : Environment(owner.effect, code), emitter(owner), state(particle) {}

Value ParticleEnvironment::instance_time() {
  if (state.time) return *state.time;
  const Value at_end = step_value(vm::StepValue::Time);
  if (!state.before_end) return at_end;
  if (!effect.module.loop) return builder(Op::Earlier, at_end, *state.before_end);
  const Value earlier = builder(Op::Sub, at_end, *state.before_end);
  // A moment that is a rounding before the start of a round belongs to that round.
  const Value wraps = builder(Op::Less, earlier, constant(-1e-6F));
  const Value wrapped = builder(Op::Mod, earlier, constant(effect.module.duration));
  return builder(Op::Select, wraps, wrapped, builder(Op::Max, earlier, constant(0)));
}

Value ParticleEnvironment::time() {
  return emitter.clock.own_time(
      builder, emitter.firing() != 0 ? nest().base_time(emitter.ir.location) : instance_time());
}

Value ParticleEnvironment::shown() {
  if (emitter.clock.shown_from == 0) return constant(1);
  return builder(Op::LessEqual, constant(emitter.clock.shown_from), instance_time());
}

Values ParticleEnvironment::tint() {
  Values tint = nest().tint();
  tint[3] = product(builder, {tint[3]}, {shown()})[0];
  return tint;
}

Typed ParticleEnvironment::argument(std::size_t param, Location location) {
  return nest().argument(param, location);
}

Value ParticleEnvironment::stored_metre() {
  return state.frame ? constant(1) : nest().nest_place().scale;
}

Value ParticleEnvironment::drawn_metre() {
  const Value scale = nest().nest_place().scale;
  return product(builder, {scale}, {shown()})[0];
}

Values ParticleEnvironment::place(Values point) {
  return state.frame && state.placed ? own_placement().placed(point)
                                     : placement().stored_point(point);
}

Values ParticleEnvironment::placed_position() {
  Values position = placement().placed(stored_position());
  const auto offset = state.attributes.find(kOwnOffset);
  if (state.placed || offset == state.attributes.end()) return position;
  return sum(builder, position, value_of(offset->second).parts);
}

Values ParticleEnvironment::attach_point(std::size_t index, Location /*location*/) {
  const Values own = own_placement().attach_point(index);
  return in_world_axes ? own_placement().turned(own) : own;
}

std::optional<Value> ParticleEnvironment::acts_on(const Node& node) {
  if (!node.variant) return std::nullopt;
  return builder(Op::Equal, state.fields.at(ParticleField::Variant)[0],
                 constant(static_cast<float>(*node.variant)));
}

Values ParticleEnvironment::read(ParticleField field) {
  if (field == ParticleField::Velocity) has_read_velocity = true;
  if (field == ParticleField::Position || field == ParticleField::Velocity) {
    const Placement axes = own_placement();
    const Values vector =
        field == ParticleField::Position ? axes.offset(state.own(field)) : state.own(field);
    return in_world_axes ? axes.world_vector(vector) : axes.own_vector(vector);
  }
  const bool has_factors = field == ParticleField::Size || field == ParticleField::Color;
  return has_factors && !in_factor_ && assigning_ != field ? with_factors().at(field)
                                                           : state.fields.at(field);
}

Values ParticleEnvironment::to_field(ParticleField field, Values written) {
  if (field == ParticleField::Velocity) return placement().stored_vector(written);
  return field == ParticleField::Position ? place(written) : written;
}

Typed ParticleEnvironment::builtin(std::string_view name, Location location) {
  if ((name == "life" || name == "t") && !emitter.has_life) {
    throw SourceError(location,
                      fmt::format("'{}' needs a KillAge, and emitter '{}' has only other kill ops",
                                  name, emitter.source.name));
  }
  if (const std::optional<ParticleField> field = builtin_field(name)) return {read(*field)};
  if (name == "t")
    return {builder.emit(Op::LifeFraction,
                         join({read(ParticleField::Age), read(ParticleField::Life)}))};
  if (name == "sibling") return {{emitter.sibling(builder)}};
  if (name == "viewdistance") return {{step_value(vm::StepValue::ViewDistance)}};
  if (name == "quality") return {{lower_quality(effect, location)}};
  const Placement instance = placement().instance();
  if (name == "wind" || name == "worldwind") {
    const Values wind = instance.wind_at(instance.world_point(placed_position()));
    return {in_world_axes ? wind : own_placement().turned_back(wind)};
  }
  if (name == "effectposition") {
    const Values sensed = std::exchange(senses_at, {});
    const Values offset = instance.offset(placed_position());
    senses_at = sensed;
    return {in_world_axes ? instance.world_vector(offset) : instance.own_vector(offset)};
  }
  if (name.starts_with("axis")) {
    if (finding_axes)
      throw SourceError(location, "the particle's axes cannot be read while they are being set");
    const Values axis = through(builder, particle_axes(*this),
                                Axes().axis(static_cast<std::size_t>(name.back() - 'x')));
    return {in_world_axes ? instance.turned(axis) : axis};
  }
  return {{name == "time" ? time() : dt}};
}

std::optional<Typed> ParticleEnvironment::attribute(const std::string& name,
                                                    Location /*location*/) {
  const auto found = state.attributes.find(name);
  return found != state.attributes.end() ? std::optional(value_of(found->second)) : std::nullopt;
}

Value ParticleEnvironment::since(std::size_t trigger, Location /*location*/) {
  return lower_since(effect, builder, trigger, state.before_end.value_or(constant(0)),
                     state.fields.at(ParticleField::Age)[0]);
}

Value ParticleEnvironment::curve_input(Location location) {
  if (age_input_) return *age_input_;
  if (!emitter.has_life) {
    throw SourceError(
        location,
        "a curve's input here is 't', which needs a KillAge; add one, or call a named "
        "Curve on 'age'");
  }
  return builtin("t", location).parts[0];
}

Value ParticleEnvironment::random_key(Redraw redraw, Location /*location*/) {
  const Value key = state.fields.at(ParticleField::Key)[0];
  return redraw == Redraw::EachStep ? builder(Op::Hash, key, step_value(vm::StepValue::StepKey))
                                    : key;
}

Fields ParticleEnvironment::with_factors() {
  const Location location = builder.location;
  // Factors leave the Attributes as they are, so they work on this state and its fields are put
  // back.
  const Fields stored = state.fields;
  for (const Node* node : emitter.source.in_stage(vm::Stage::Factor)) {
    ParticleEnvironment environment(emitter, builder, state);
    environment.in_factor_ = true;
    environment.finding_axes = finding_axes;
    if (node->has("timeMultiplier")) {
      environment.age_input_ = builder(Op::Mul, state.fields.at(ParticleField::Age)[0],
                                       attribute_operands(environment, *node, "timeMultiplier")[0]);
    }
    apply_op(environment, *node, state.fields);
  }
  builder.location = location;
  if (state.frame && state.frame->color != filled(4, 1))
    state.fields[ParticleField::Color] =
        product(builder, state.fields[ParticleField::Color], state.frame->color);
  Fields shown = state.fields;
  // In place, since a caller may hold a reference to one.
  for (const auto& [field, values] : stored) state.fields[field] = values;
  return shown;
}

void ParticleEnvironment::assign(const Node& node) {
  effect.diagnostics.attempt(std::string(node.name), [&] { assign_or_throw(node); });
  assigning_.reset();
}

void ParticleEnvironment::assign_or_throw(const Node& node) {
  const std::string target = node.word("name");
  const Location location = node.text("name").location;
  const std::size_t dot = target.find('.');
  const std::string name = target.substr(0, dot);
  std::optional<Typed> whole = attribute(name, location);
  if (!whole) {
    assigning_ = builtin_field(lower_case(name));
    if (std::ranges::count(kAssignable, assigning_) == 0) {
      const std::vector<std::string> own = emitter.source.attribute_names();
      std::vector<std::string_view> names(own.begin(), own.end());
      for (const ParticleField field : kAssignable) names.push_back(vm::field_info(field).name);
      const std::string hint = suggestion(WordKind::Name, name, names);
      throw SourceError(location,
                        fmt::format("'{}' is not an attribute that can be assigned{}", name,
                                    hint.empty() ? nearest_or_all(name, names) : hint));
    }
    whole = builtin(lower_case(name), location);
    whole->color = assigning_ == ParticleField::Color;
  }

  std::vector<std::size_t> components(whole->parts.size());
  std::iota(components.begin(), components.end(), 0);
  ValueType shape = whole->type();
  if (dot != std::string::npos) {
    components = swizzle(target.substr(dot + 1), shape, location);
    shape = {components.size()};
    if (std::set(components.begin(), components.end()).size() != components.size()) {
      throw SourceError(location, fmt::format("'{}' assigns to one component twice", target));
    }
  }
  Typed value = {filled(shape.width, 0)};
  effect.diagnostics.attempt(node.context("value"), [&] {
    value = read_attribute(*this, node, "value", shape);
    if (whole->color && shape.width >= 3) refuse_byte_color(value);  // as for `color.rgb`
  });
  for (std::size_t i = 0; i < components.size(); ++i) {
    whole->parts[components[i]] = builder(node.op->op, value.parts[i]);
  }
  if (!assigning_) {
    whole->parts =
        where_it_acts(*this, node, whole->parts, value_of(state.attributes.at(name)).parts);
    state.attributes.insert_or_assign(name, *whole);
    return;
  }
  if (assigning_ == ParticleField::Life) whole->parts[0] = positive_life(builder, whole->parts[0]);
  Values& stored = state.fields.at(*assigning_);
  Values converted = to_field(*assigning_, whole->parts);
  for (std::size_t i = 0; i < stored.size() && assigning_ == ParticleField::Position; ++i) {
    if (std::ranges::count(components, i) != 0 || converted[i] == stored[i] ||
        placement().nest().is_turned())
      continue;
    // Unless the instance is turned, it keeps its bits, which a trip to that frame and back would
    // not.
    const Value upright = builder(Op::Equal, step_value(vm::StepValue::TurnW), constant(1));
    converted[i] = builder(Op::Select, upright, stored[i], converted[i]);
  }
  stored = where_it_acts(*this, node, converted, stored);
}

}  // namespace mote::compiler
