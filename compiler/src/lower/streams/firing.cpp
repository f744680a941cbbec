#include "compiler/src/lower/streams/firing.hpp"

#include "compiler/src/lower/streams/birth.hpp"
#include "compiler/src/lower/streams/timeline.hpp"

namespace mote::compiler {
namespace {

// What the placing attributes and the Args of an Emit see: the parent, as its other attributes do,
// but with random draws and a `sibling` for each firing.
class FiringEnvironment : public BirthEnvironment {
 public:
  FiringEnvironment(EmitterLowering& firings, const Family& family, const Birthplace& birthplace)
      : BirthEnvironment(firings, family, birthplace),
        parent_(family[firings.parents.at(0).parent].source) {}

  Typed builtin(std::string_view name, Location location) override {
    const std::optional<ParticleField> field = builtin_field(name);
    const bool is_vector = name == "effectposition" || name.starts_with("axis");
    if (!field && !is_vector && name != "t") return BirthEnvironment::builtin(name, location);
    const std::size_t width = field ? state.fields.at(*field).size() : (is_vector ? 3 : 1);
    return inherit(emitter, std::string(name), {width}, location);
  }
  std::optional<Typed> attribute(const std::string& name, Location location) override {
    if (parent_.find_attribute(name) == nullptr) return std::nullopt;
    return parent(name, location);
  }
  Value curve_input(Location location) override { return builtin("t", location).parts[0]; }
  [[nodiscard]] const EmitterSource* attribute_owner() const override { return &parent_; }

 private:
  const EmitterSource& parent_;
};

using FiringValues = std::map<std::string, Typed>;

FiringValues place_firing(FiringEnvironment& environment, const Node& emit,
                          const Birthplace& birthplace) {
  Builder& builder = environment.builder;
  const NestPlace own = read_place(environment, emit);
  const Placement outer = environment.placement();
  const Values tint =
      NestEnvironment(environment.effect, builder, environment.emitter.nest, &environment.state)
          .tint();
  FiringValues values = {
      {std::string(vm::kFiringOrigin),
       {sum(builder, birthplace.position, outer.stored_vector(own.offset))}},
      {kFiringScale, {outer.nest().scaled(builder, {own.scale})}},
      {kFiringVelocity, {product(builder, birthplace.parent_velocity, {birthplace.inherit})}},
      {kFiringTint, {product(builder, tint, read_tint(environment, emit))}}};
  for (std::size_t axis = 0; axis < 3; ++axis)
    values[kFiringAxes.at(axis)] = {outer.turned(own.turn.axis(axis))};
  return values;
}

}  // namespace

void take_firing(EmitterLowering& emitter) {
  if (emitter.firing() == 0) return;
  for (const auto& [name, type] : emitter.effect.nests[emitter.firing()].carried)
    emitter.born.attributes.emplace(name, inherit(emitter, name, type, emitter.ir.location));
}

void number_within_firing(EmitterLowering& emitter) {
  if (emitter.firing() == 0) return;
  Fields& fields = emitter.born.fields;
  fields[ParticleField::Strand] = value_of(emitter.born.attributes.at(kFiringKey)).parts;
  if (emitter.parents.empty()) fields[ParticleField::Id] = {emitter.sibling(emitter.init)};
}

void begin_firing(EmitterLowering& firings, const Family& family, const Birthplace& birthplace) {
  Lowering& effect = firings.effect;
  Builder& builder = firings.init;
  const std::size_t nest = firings.source.fires.value_or(0);
  const Node& emit = *firings.parents.at(0).node;
  const Value key = firings.born.fields.at(ParticleField::Key)[0];

  FiringEnvironment environment(firings, family, birthplace);
  FiringValues values = place_firing(environment, emit, birthplace);
  Value delay = constant(0);
  effect.diagnostics.attempt(emit.context("delay"), [&] {
    delay = builder(Op::Max, read_attribute(environment, emit, "delay", {1}).parts[0], constant(0));
  });
  values[kFiringTime] = {{builder(Op::Neg, delay)}};
  // An ordinary number, since it is handed on as one.
  values[kFiringKey] = {
      {builder(Op::Random, constant(1), constant(2), key, effect.salt(firings.ir.name))}};
  for (const auto& [index, param] : effect.bound_params) {
    if (param.nest != nest) continue;
    Typed& value = values[firing_argument(index)] = value_of(effect.params[index]);
    effect.diagnostics.attempt("Arg value",
                               [&, &param = param] { value = read_argument(environment, param); });
  }

  firings.nest = nest;
  firings.fixed_point = filled(3, 0);
  firings.born.attributes.clear();
  for (auto& [name, value] : values) {
    value.parts = settled(builder, value.parts);
    if (name != kFiringTime && std::ranges::all_of(value.parts, &Value::is_constant)) {
      effect.nests[nest].fixed.emplace(name, value);
    } else {
      effect.nests[nest].carried.emplace(name, value.type());
      firings.born.attributes.emplace(name, value);
    }
  }
  const Value end = timeline_end(firings, family);
  firings.born.fields[ParticleField::Life] = {
      end == constant(kInfinity) ? end : positive_life(builder, builder(Op::Add, end, delay))};
}

}  // namespace mote::compiler
