// The draw stream, which hands particles on in the world's axes.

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

void check_drawing_ops(const EmitterLowering& emitter) {
  Lowering& effect = emitter.effect;
  std::size_t count = 0;
  for (const Node& node : emitter.source.items()) {
    if ((node.in_stage(vm::Stage::Draw) || node.is(Op::Light)) && ++count > vm::kMaxDrawingOps) {
      effect.diagnostics.error(
          node.location,
          fmt::format("an emitter has at most {} drawing ops and lights", vm::kMaxDrawingOps));
    }
  }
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

Given drawing_operands(ParticleEnvironment& environment, const Node& node, const Fields& fields) {
  EmitterLowering& emitter = environment.emitter;
  Given given = geometry_operands(environment, node, fields);
  given.merge(paint_operands(environment, node));
  given["plain"] = {immediate(0)};
  if (node.is(Op::Trail)) given["points"] = drawn_vectors(environment, emitter.trail);
  if (node.is(Op::Beam)) given["salt"] = {emitter.effect.salt(emitter.source.name + "/path")};
  if (node.is(Op::Ribbon))
    given["along"] = environment.builtin(emitter.has_life ? "t" : "age", node.location).parts;
  return given;
}

void lower_light(ParticleEnvironment& environment, const Node& node, Fields& fields) {
  Given given;
  if (!node.has("color")) given["color"] = fields.at(ParticleField::Color);
  if (const Node* beam = environment.emitter.source.first(Op::Beam)) {
    const Given ends = geometry_operands(environment, *beam, fields);
    given["position"] =
        environment.builder.each(Op::Mix, {ends.at("from"), ends.at("to"), {constant(0.5F)}});
  }
  apply_op(environment, node, fields, given);
}

}  // namespace

void lower_draw(EmitterLowering& emitter) {
  Lowering& effect = emitter.effect;
  check_drawing_ops(emitter);
  Builder builder(effect.module, emitter.ir[Stream::Draw]);
  builder.location = emitter.ir.location;
  ParticleEnvironment environment(emitter, builder, emitter.stored);
  Fields fields = drawn_fields(environment);
  apply_op(builder, Op::Observe, fields);

  const bool hidden = constant_attribute(effect, emitter.source.node, "visible") == 0.0F;
  for (const Node* node : emitter.source.in_stage(vm::Stage::Draw)) {
    const Given given = drawing_operands(environment, *node, fields);
    if (!hidden) apply_op(environment, *node, fields, given);
  }
  for (const Node* node : emitter.source.ops(Op::Light)) lower_light(environment, *node, fields);
}

}  // namespace mote::compiler
