// The draw stream, which hands particles on in the world's axes.

#include <fmt/format.h>

#include "compiler/src/lower/particle.hpp"

namespace mote::compiler {
namespace {

void refuse_motion(const EmitterLowering& emitter) {
  for (const Node& node : emitter.source.items) {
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

Given beam_operands(ParticleEnvironment& environment, const Node& beam, const Fields& fields) {
  refuse_motion(environment.emitter);
  check_whole_number(environment.effect, beam, "segments", vm::kMaxBeamSegments);
  Given given;
  for (const char* end : {"from", "to"}) {
    given[end] = environment.effect.to_world_axes(environment.builder,
                                                  attribute_operands(environment, beam, end));
  }
  if (!beam.has("width")) given["width"] = fields.at(Field::Size);
  return given;
}

}  // namespace

void lower_draw(EmitterLowering& emitter) {
  Lowering& effect = emitter.effect;
  Builder builder(effect.module, emitter.ir[Stream::Draw]);
  builder.location = emitter.ir.location;
  ParticleEnvironment environment(emitter, builder, emitter.stored);
  Fields fields = environment.with_factors();
  for (const Field field : {Field::Position, Field::Velocity}) {
    fields[field] = effect.to_world_axes(builder, fields[field]);
  }
  apply_op(builder, Op::Observe, fields);

  const std::vector<const Node*> drawers = emitter.source.in_stage(vm::Stage::Draw);
  if (drawers.size() > 1) {
    effect.diagnostics.error(
        drawers[1]->location,
        fmt::format("an emitter is drawn one way, and this one has a {} already",
                    drawers[0]->name));
  }
  fields[Field::Plain] = {immediate(0)};
  const bool is_beam = drawers[0]->is(Op::Beam);
  apply_op(environment, *drawers[0], fields,
           is_beam ? beam_operands(environment, *drawers[0], fields) : Given());
  if (constant_attribute(effect, emitter.source.node, "visible") == 0.0F) {
    builder.code().instructions.pop_back();
  }
}

}  // namespace mote::compiler
