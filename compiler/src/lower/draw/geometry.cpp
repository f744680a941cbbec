#include "compiler/src/lower/draw/geometry.hpp"

#include "compiler/src/ir/pools.hpp"
#include "compiler/src/lower/draw/drawn_mesh.hpp"
#include "compiler/src/lower/draw/headings.hpp"
#include "vm/src/program/drawing.hpp"

namespace mote::compiler {
namespace {

// For an attribute that is unset by default and not written.
Values implied_operands(ParticleEnvironment& environment, const Node& node, std::string_view name,
                        const Fields& fields) {
  if (node.is(Op::Streak)) return fields.at(ParticleField::Velocity);
  if (name == "normal" && node.is(Op::Sprite) && node.has("up")) return filled(3, kInfinity);
  if (name == "up" && node.is(Op::Mesh)) {
    if (!node.has("direction")) return filled(3, 0);
    return (environment.emitter.ir.local ? drawn_directions : drawn_vectors)(
        environment, environment.effect.up());
  }
  // A mesh has been turned with the instance by then.
  if (name == "direction" || (name == "axis" && node.has("direction")))
    return {constant(0), constant(1), constant(0)};
  if (name == "up" && !node.has("normal"))
    return drawn_directions(
        environment, environment.effect.from_world_axes(environment.builder,
                                                        {constant(0), constant(0), constant(-1)}));
  return drawn_directions(environment, environment.effect.up());
}

Values operands_of(ParticleEnvironment& environment, const Node& node,
                   const vm::Attribute& attribute, const Fields& fields) {
  Lowering& effect = environment.effect;
  const bool turned_later = node.is(Op::Mesh) && node.has("direction") &&
                            attribute.name != "direction" && attribute.name != "up";
  if (const std::optional<Values> kept = kept_heading(environment, node, attribute.name)) {
    return turned_later ? effect.to_world_axes(environment.builder,
                                               environment.placement().own_vector(*kept))
                        : drawn_vectors(environment, *kept);
  }
  if (attribute.fallback == vm::kUnset && !node.has(attribute.name))
    return implied_operands(environment, node, attribute.name, fields);
  Values written = attribute_operands(environment, node, attribute.name);
  if (attribute.name == "faceCamera" && node.has("direction"))
    return {constant(written[0].number() * vm::kMeshSwivels)};
  if (attribute.type != vm::Type::Euler &&
      (attribute.type != vm::Type::Vec3 || attribute.name == "scale"))
    return written;
  return turned_later ? effect.to_world_axes(environment.builder, written)
                      : drawn_directions(environment, written);
}

Given mesh_operands(Lowering& effect, const Node& node) {
  if (node.has("up") && !node.has("direction")) {
    effect.diagnostics.error(node.text("up").location,
                             "Mesh up: it keeps a mesh level while `direction` turns it, so give "
                             "that too; to tip the mesh, give `direction` instead");
  }
  std::optional<MeshEntry> mesh;
  effect.diagnostics.attempt(node.context("mesh"),
                             [&] { mesh = add_drawn_mesh(effect, node.text("mesh")); });
  return {{"mesh", {immediate(mesh ? mesh->index : add_table(effect.module, {}))}},
          {"colored", {immediate(mesh && mesh->colored)}}};
}

// The corner that is furthest from the pivot, for a size of 1.
Value quad_radius(Builder& builder, const Given& operands) {
  Values corner =
      builder.each(Op::Add, {builder.each(Op::Abs, {operands.at("pivot")}), {constant(0.5F)}});
  const Value aspect = builder(Op::Abs, operands.at("aspect")[0]);
  corner[1] = builder(Op::Select, {builder(Op::Less, constant(0), aspect),
                                   builder(Op::Div, corner[1], aspect), constant(0)});
  return bounded_length(builder, corner);
}

Value mesh_radius(Builder& builder, const Given& operands) {
  const Values& scale = operands.at("scale");
  const MeshEntry mesh = {operands.at("mesh")[0].index, operands.at("colored")[0].index != 0};
  return builder(
      Op::Mul,
      {constant(drawn_mesh_radius(builder.module(), mesh)),
       builder(Op::Max, {builder(Op::Max, {builder(Op::Abs, scale[0]), builder(Op::Abs, scale[1])}),
                         builder(Op::Abs, scale[2])})});
}

}  // namespace

Values drawn_directions(ParticleEnvironment& environment, const Values& own) {
  Values turned;
  for (auto x = own.begin(); x != own.end(); x += 3)
    turned = join({turned, environment.placement().turned({x, x + 3})});
  return environment.effect.to_world_axes(environment.builder, turned);
}

Value bounded_length(Builder& builder, const Values& vector) {
  Value sum = constant(0);
  for (const Value part : vector) {
    const Value size = builder(Op::Abs, part);  // so that the square's range is not negative
    sum = builder(Op::Add, sum, builder(Op::Mul, size, size));
  }
  return builder(Op::Sqrt, sum);
}

Values drawn_vectors(ParticleEnvironment& environment, const Values& stored) {
  const Placement placement = environment.placement().instance();
  Values outward;
  for (auto x = stored.begin(); x != stored.end(); x += 3)
    outward = join({outward, placement.outward({x, x + 3})});
  return environment.effect.to_world_axes(environment.builder, outward);
}

Fields drawn_fields(ParticleEnvironment& environment) {
  Fields fields = environment.with_factors();
  for (const ParticleField field : {ParticleField::Position, ParticleField::Velocity}) {
    fields[field] = drawn_vectors(environment, fields[field]);
  }
  if (const Value metre = environment.drawn_metre(); metre != constant(1))
    fields[ParticleField::Size] =
        environment.builder.each(Op::Mul, {fields[ParticleField::Size], {metre}});
  return fields;
}

Fields fields_of_drawer(ParticleEnvironment& environment, const Node& node, Fields fields) {
  Builder& builder = environment.builder;
  const auto written = [&](std::string_view name) {
    return attribute_operands(environment, node, name)[0];
  };
  if ((node.is(Op::Billboard) || node.is(Op::Sprite)) && node.has("width"))
    fields[ParticleField::Size] = {written("width")};
  if (node.has("radius"))
    fields[ParticleField::Size] = {builder(Op::Mul, written("radius"), constant(2))};
  if (node.has("roll")) {
    Value& rotation = fields.at(ParticleField::Rotation)[0];
    rotation = builder(Op::Add, rotation, written("roll"));
  }
  return fields;
}

Given geometry_operands(ParticleEnvironment& environment, const Node& node, const Fields& fields) {
  Given operands = node.is(Op::Mesh) ? mesh_operands(environment.effect, node)
                                     : Given{{"plain", {immediate(0)}}};
  for (const vm::Attribute& attribute : node.op->attributes) {
    if (attribute.use == vm::Use::Operand && attribute.type != vm::Type::Table)
      operands[attribute.name] = operands_of(environment, node, attribute, fields);
  }
  return operands;
}

Value geometry_reach(Builder& builder, const Node& node, const Given& operands,
                     const Fields& fields) {
  builder.location = node.location;
  const Value radius =
      node.is(Op::Mesh) ? mesh_radius(builder, operands) : quad_radius(builder, operands);
  const Value reach = builder(Op::Mul, builder(Op::Abs, fields.at(ParticleField::Size)[0]), radius);
  if (node.is(Op::Decal)) return bounded_length(builder, {reach, operands.at("depth")[0]});
  if (!node.is(Op::Streak)) return reach;
  const Value seconds = builder(Op::Min, builder(Op::Abs, operands.at("stretch")[0]),
                                fields.at(ParticleField::Age)[0]);
  const Value tail =
      builder(Op::Mul, bounded_length(builder, fields.at(ParticleField::Velocity)), seconds);
  return builder(Op::Add, reach, tail);
}

}  // namespace mote::compiler
