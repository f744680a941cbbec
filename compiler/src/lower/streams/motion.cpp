#include "compiler/src/lower/streams/motion.hpp"

#include "compiler/src/lower/values/functions.hpp"

namespace mote::compiler {
namespace {

Given force_operands(ParticleEnvironment& halfway, const Node& node) {
  Lowering& effect = halfway.effect;
  Builder& builder = halfway.builder;
  if (!node.is(Op::Turbulence)) return stored_vectors(halfway, node);
  check_whole_number(effect, node, "octaves", 4);
  const bool shared = constant_attribute(effect, node, "shared") == 1.0F;
  const Value speed = attribute_operands(halfway, node, "speed")[0];
  const Value field = halfway.emitter.firing() != 0
                          ? value_of(halfway.state.attributes.at(kFiringKey)).parts[0]
                          : input_value(vm::Input::InstanceKey);
  return {{"phase", {builder(Op::Mul, speed, halfway.time())}},
          {"drift", halfway.placement().drift()},
          {"instanceKey", {shared ? constant(0) : field}}};
}

// The volumes are in the world, whatever the particles are stored in.
void add_world_force(ParticleEnvironment& halfway, const Node& node) {
  Builder& builder = halfway.builder;
  const Placement placement = halfway.placement();
  const bool local = placement.is_local();
  Values& sum = halfway.state.fields.at(ParticleField::Force);
  Fields fields = {{ParticleField::Position, placement.world_point(halfway.senses_at)},
                   {ParticleField::Force, local ? filled(3, 0) : sum}};
  apply_op(halfway, node, fields);
  const Values& result = fields.at(ParticleField::Force);
  sum = local ? builder.each(Op::Add, {sum, placement.inward(result)}) : result;
}

struct Summed {
  Forces forces;
  bool read_velocity;
};

Summed sum_forces(EmitterLowering& emitter, Builder& builder, ParticleState state, Value dt) {
  ParticleEnvironment halfway(emitter, builder, state);
  halfway.dt = dt;
  // Where it starts, which costs nothing to find. Most steps have no volume near.
  halfway.senses_at = emitter.stored.own(ParticleField::Position);
  Fields& sums = state.fields;
  sums.insert({{ParticleField::Force, filled(3, 0)}, {ParticleField::Drag, {constant(0)}}});
  for (const Node* node : emitter.source.in_stage(vm::Stage::Force)) {
    node->is(Op::ForceWorld) ? add_world_force(halfway, *node)
                             : apply_op(halfway, *node, sums, force_operands(halfway, *node));
  }
  return {{sums[ParticleField::Force], sums[ParticleField::Drag][0]}, halfway.has_read_velocity};
}

Values acceleration(Builder& builder, const Forces& forces, const Values& velocity) {
  return builder.each(Op::Sub, {forces.sum, builder.each(Op::Mul, {velocity, {forces.drag}})});
}

// The rate, in 1/s, at which `change` undoes `vector`; 0 if it does not.
Value opposition(Builder& builder, const Values& change, const Values& vector) {
  const Value against = builder(Op::Neg, lower_dot(builder, change, vector));
  return builder(Op::Max, lower_share(builder, against, lower_dot(builder, vector, vector)),
                 constant(0));
}

// The velocity that the Sets leave a particle with, if it is at `position` at the moment of `when`.
Values set_velocity(EmitterLowering& emitter, Builder& builder, ParticleState when,
                    const Values& position, const Values& velocity, Value dt) {
  when.fields[ParticleField::Position] = position;
  when.fields[ParticleField::Velocity] = velocity;
  ParticleEnvironment environment(emitter, builder, when);
  environment.dt = dt;
  for (const Node* node : emitter.source.ops(Op::Set)) environment.assign(*node);
  return when.fields.at(ParticleField::Velocity);
}

}  // namespace

// The op's directions, in the axes that particles are stored in.
Given stored_vectors(ParticleEnvironment& environment, const Node& node) {
  Lowering& effect = environment.effect;
  const bool in_own_axes = std::ranges::any_of(node.op->attributes, [&](const vm::Attribute& each) {
    return each.role == vm::Role::OwnAxesSwitch &&
           constant_attribute(effect, node, each.name) == 1.0F;
  });
  Given given;
  for (const vm::Attribute& attribute : node.op->attributes) {
    if (attribute.role != vm::Role::Direction && attribute.role != vm::Role::WorldVector) continue;
    const bool in_world = attribute.role == vm::Role::WorldVector && !in_own_axes;
    environment.in_world_axes = in_world;
    const Values vector = node.has(attribute.name) || attribute.fallback != vm::kUnset
                              ? attribute_operands(environment, node, attribute.name)
                              : effect.up();
    environment.in_world_axes = false;
    const Placement placement = environment.placement();
    given[attribute.name] =
        in_world ? placement.stored_world_vector(vector) : placement.stored_vector(vector);
  }
  return given;
}

// A force that goes by the velocity would overshoot in a long step. So it is found at two
// velocities, and the slope between them goes to Integrate as a drag, which is solved exactly.
Forces lower_forces(EmitterLowering& emitter, Builder& builder, const ParticleState& middle,
                    Value dt) {
  const Summed first = sum_forces(emitter, builder, middle, dt);
  if (!first.read_velocity) return first.forces;

  const Values& velocity = middle.fields.at(ParticleField::Velocity);
  const Values at_start = acceleration(builder, first.forces, velocity);
  const Value half = builder(Op::Mul, dt, constant(0.5F));
  const Value slowing =
      builder(Op::MulAdd, opposition(builder, at_start, velocity), half, constant(1));
  const Values gained = builder.each(Op::Mul, {at_start, {builder(Op::Div, half, slowing)}});
  ParticleState probe = middle;
  const Values& halfway = probe.fields[ParticleField::Velocity] =
      builder.each(Op::Add, {velocity, gained});

  const Forces second = sum_forces(emitter, builder, probe, dt).forces;
  const Values at_middle = acceleration(builder, second, halfway);
  const Value slope = opposition(builder, builder.each(Op::Sub, {at_middle, at_start}), gained);
  const Value drag = builder(Op::Max, slope, second.drag);
  return {builder.each(Op::MulAdd, {halfway, {drag}, at_middle}), drag};
}

// The move gains the mean of two estimates of how the flow changes by the middle of the step. A
// swirl that turns by θ in a step then grows by a share of θ⁶ / 128.
void follow_flow(EmitterLowering& emitter, Builder& builder, const ParticleState& start,
                 const ParticleState& middle, ParticleState& end, Value dt) {
  if (!emitter.source.assigns(Op::Set, "velocity")) return;
  const Values& from = start.fields.at(ParticleField::Position);
  const Values& velocity = end.fields.at(ParticleField::Velocity);
  const std::size_t first = builder.code().instructions.size();
  const Values at_start = set_velocity(emitter, builder, start, from, velocity, dt);
  const std::set<Value> by_position = builder.code().dependents(first, from);
  if (std::ranges::none_of(at_start, [&](Value part) { return by_position.contains(part); }))
    return;

  Values& position = end.fields.at(ParticleField::Position);
  const Value half = builder(Op::Mul, dt, constant(0.5F));
  const Values straight = builder.each(Op::Mix, {from, position, {constant(0.5F)}});
  const Values ahead = set_velocity(emitter, builder, middle, straight, velocity, dt);
  const Values rough = builder.each(Op::Sub, {ahead, at_start});
  const Values bent = builder.each(Op::MulAdd, {rough, {half}, straight});
  const Values better =
      builder.each(Op::Sub, {set_velocity(emitter, builder, middle, bent, velocity, dt), at_start});
  // Where the flow turns back, as at a target, the particle goes straight on through.
  const Value goes_on = builder(Op::Less, constant(0), lower_dot(builder, ahead, at_start));
  const Values both = builder.each(Op::Add, {rough, better});
  position = builder.each(
      Op::Select, {{goes_on}, builder.each(Op::MulAdd, {both, {half}, position}), position});
}

}  // namespace mote::compiler
