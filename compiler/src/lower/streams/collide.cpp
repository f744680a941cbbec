#include "compiler/src/lower/streams/collide.hpp"

#include <algorithm>

#include "compiler/src/lower/context/instance.hpp"

namespace mote::compiler {
namespace {

Values surface_operands(InstanceEnvironment& environment, const Node& node,
                        const vm::Attribute& attribute) {
  const Placement& placement = environment.placement;
  if (attribute.name == "normal") {
    const Values normal = node.has("normal") ? attribute_operands(environment, node, "normal")
                                             : environment.effect.up();
    if (node.has("normal") && std::ranges::all_of(normal, [&](Value part) {
          return environment.builder.known(part) == 0.0F;
        })) {
      environment.effect.diagnostics.error(node.text("normal").location,
                                           "CollidePlane normal: it has no length");
    }
    return placement.stored_vector(normal);
  }
  Values written = attribute_operands(environment, node, attribute.name);
  // As for a shape, the second axis of the rotation is up.
  if (attribute.type == vm::Type::Vec3 && environment.effect.module.z_up)
    std::swap(written[1], written[2]);
  if (attribute.type != vm::Type::Euler) return written;
  Values axes;
  for (auto column = written.begin(); column != written.end(); column += 3)
    axes = join({axes, placement.nest().unscaled(environment.builder,
                                                 placement.stored_vector({column, column + 3}))});
  return axes;
}

}  // namespace

Values lower_surfaces(EmitterLowering& emitter, Builder& builder) {
  InstanceEnvironment environment(emitter, builder, step_value(vm::StepValue::Time),
                                  step_value(vm::StepValue::RoundKey));
  Diagnostics& diagnostics = emitter.effect.diagnostics;
  Values all;
  std::size_t count = 0;
  for (const Node* node : emitter.source.in_stage(vm::Stage::Collide)) {
    if (++count > vm::kMaxSurfaces)
      diagnostics.error(node->location,
                        fmt::format("an emitter has at most {} collision ops", vm::kMaxSurfaces));
    if (node->is(Op::CollideWorld) && emitter.ir.local) {
      diagnostics.error(node->location,
                        "CollideWorld does not suit a local emitter, whose particles the instance "
                        "would carry through walls");
    }
    Values inputs;
    for (const vm::Attribute& attribute : node->op->attributes) {
      if (attribute.use == vm::Use::Operand)
        inputs = join({inputs, surface_operands(environment, *node, attribute)});
    }
    if (!node->is(Op::CollideWorld)) {
      inputs =
          join({inputs, emitter.ir.local ? filled(3, 0)
                                         : environment.placement.pace(vm::StepValue::TravelX)});
    }
    all = join({all, inputs});
    builder.location = node->location;
    builder.emit(node->op->op, inputs);
  }
  return all;
}

Hit lower_collide(ParticleEnvironment& environment, const Fields& start, const Values& surfaces,
                  const Values& causes) {
  const EmitterLowering& emitter = environment.emitter;
  Builder& builder = environment.builder;
  Values materials;
  for (const Node* node : emitter.source.in_stage(vm::Stage::Collide)) {
    const Values radius =
        where_it_acts(environment, *node, attribute_operands(environment, *node, "radius"),
                      {constant(-kInfinity)});
    materials = join({materials, radius, attribute_operands(environment, *node, "bounce"),
                      attribute_operands(environment, *node, "friction"),
                      attribute_operands(environment, *node, "kill")});
  }
  // What all particles share comes first, so that it is hashed once.
  Value stamp = constant(0);
  for (const Value part : join({surfaces, causes, materials})) {
    if (!builder.known(part)) stamp = builder(Op::Hash, stamp, part);
  }
  // The surfaces of a fired file are given from the firing's place.
  if (emitter.firing() != 0 && !surfaces.empty()) {
    const NestPlace place =
        NestEnvironment(emitter.effect, builder, emitter.firing(), &environment.state).nest_place();
    materials = join({materials, place.offset, place.turn.turn, {place.scale}});
  }
  const bool noted = emitter.source.has(Op::Trail) || emitter.shows_moments();
  Fields& fields = environment.state.fields;
  builder.location = emitter.source.in_stage(vm::Stage::Collide)[0]->location;
  apply_op(builder, Op::Collide, fields,
           {{"noted", {immediate(noted)}},
            {"stamp", {stamp}},
            {"remaining", {input_value(vm::Input::Dt)}},
            {"startVelocity", start.at(ParticleField::Velocity)},
            {"materials", materials}});
  const auto hit = fields.at(ParticleField::Hit).begin();
  return {hit[0], hit[1], {hit + 2, hit + 5}, {hit + 5, hit + 8}, {hit + 8, hit + 11}};
}

}  // namespace mote::compiler
