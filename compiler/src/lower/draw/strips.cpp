#include "compiler/src/lower/draw/strips.hpp"

#include <fmt/format.h>

#include "compiler/src/lower/draw/geometry.hpp"
#include "compiler/src/lower/draw/look.hpp"

namespace mote::compiler {
namespace {

void refuse_motion(const EmitterLowering& emitter) {
  for (const Node& node : emitter.source.items()) {
    const bool assigns_motion =
        (node.is(Op::Init) || node.is(Op::Set)) &&
        (emitter.source.assigns(node, "position") || emitter.source.assigns(node, "velocity"));
    if (!assigns_motion && (node.op == nullptr || node.op->suits != vm::Suits::Moving)) continue;
    emitter.effect.diagnostics.error(
        node.location,
        fmt::format("{} does not suit emitter '{}', which is a Beam: a bolt is held between "
                    "'from' and 'to', and has no position or motion of its own",
                    node.name, emitter.source.name));
  }
}

Values strip_attribute(ParticleEnvironment& environment, const Node& node,
                       const vm::Attribute& attribute, const Fields& fields) {
  const std::string_view name = attribute.name;
  if (name == "width" && !node.has(name)) return fields.at(ParticleField::Size);
  if (name == "repeat" && !node.has(name)) return {constant(has_builtin_texture(node) ? 0 : 1)};
  Values written = attribute_operands(environment, node, name);
  if (attribute.type == vm::Type::Point) return drawn_vectors(environment, written);
  if (name != "strand") return written;
  // A teleport starts a new strand, by a jump that no written one is likely to make up for.
  return {environment.builder(Op::MulAdd, fields.at(ParticleField::Strand)[0], constant(-1021.5F),
                              written[0])};
}

}  // namespace

bool is_strip(const Node& drawer) {
  return drawer.is(Op::Ribbon) || drawer.is(Op::Trail) || drawer.is(Op::Beam);
}

void check_strips(const EmitterLowering& emitter) {
  Lowering& effect = emitter.effect;
  if (const std::vector<const Node*> trails = emitter.source.ops(Op::Trail); trails.size() > 1) {
    effect.diagnostics.error(trails[1]->location, "an emitter has at most one Trail");
  }
  if (emitter.source.has(Op::Beam)) refuse_motion(emitter);
  for (const Node* beam : emitter.source.ops(Op::Beam)) {
    check_whole_number(effect, *beam, "segments", vm::kMaxBeamSegments);
    check_whole_number(effect, *beam, "sheets", vm::kMaxBeamSheets);
    check_whole_number(effect, *beam, "forks", vm::kMaxBeamForks, 0);
  }
}

Given strip_operands(ParticleEnvironment& environment, const Node& node, const Fields& fields) {
  Given operands;
  for (const vm::Attribute& attribute : node.op->attributes) {
    if (attribute.use == vm::Use::Operand)
      operands[attribute.name] = strip_attribute(environment, node, attribute, fields);
  }
  return operands;
}

Given strip_fields(ParticleEnvironment& environment, const Node& node) {
  EmitterLowering& emitter = environment.emitter;
  if (node.is(Op::Trail)) return {{"points", drawn_vectors(environment, emitter.trail)}};
  if (node.is(Op::Beam)) return {{"salt", {emitter.effect.salt(emitter.source.name + "/path")}}};
  return {{"along", environment.builtin(emitter.has_life ? "t" : "age", node.location).parts}};
}

Value strip_reach(Builder& builder, const Node& node, const Given& operands) {
  builder.location = node.location;
  const auto size_of = [&](std::string_view name) {
    return builder(Op::Abs, operands.at(name)[0]);
  };
  Value half_width = builder(Op::Mul, size_of("width"), constant(0.5F));
  if (node.is(Op::Ribbon)) return half_width;
  const Value at_end = builder(Op::Abs, builder(Op::Sub, constant(1), operands.at("taper")[0]));
  half_width = builder(Op::Mul, half_width, builder(Op::Max, at_end, constant(1)));
  if (node.is(Op::Trail)) return half_width;
  const Value trunk = builder(Op::Add, half_width, size_of("jitter"));
  if (operands.at("forks")[0] == constant(0)) return trunk;
  const Value span =
      bounded_length(builder, builder.each(Op::Sub, {operands.at("to"), operands.at("from")}));
  return builder(Op::Add, builder(Op::Add, trunk, size_of("jitter")),
                 builder(Op::Mul, span, size_of("forkLength")));
}

}  // namespace mote::compiler
