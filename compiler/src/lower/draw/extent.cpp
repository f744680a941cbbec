#include "compiler/src/lower/draw/extent.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compiler/src/lower/draw/geometry.hpp"
#include "compiler/src/lower/draw/strips.hpp"
#include "compiler/src/lower/draw/vertex_limit.hpp"

namespace mote::compiler {
namespace {

// Returns the points as they are after the step.
Values record_trail(EmitterLowering& emitter, Builder& builder, const Node& trail,
                    const Fields& start, const Fields& end) {
  Lowering& effect = emitter.effect;
  check_whole_number(effect, trail, "segments", vm::kMaxTrailSegments);
  const float segments = std::floor(
      std::clamp<float>(constant_floats(effect, trail, "segments")[0], 1, vm::kMaxTrailSegments));
  const float duration = constant_attribute(effect, trail, "duration").value_or(1);
  if (!(duration >= 1e-3F))
    effect.diagnostics.error(trail.text("duration").location,
                             "Trail duration: it must be at least 0.001");

  builder.location = trail.location;
  Values points;
  for (int slot = 0; slot <= static_cast<int>(segments); ++slot) {
    const Values channels = emitter.add_channels(fmt::format("trail.{}", slot),
                                                 emitter.born.fields.at(ParticleField::Position));
    const Values ring = {constant(static_cast<float>(slot)), constant(segments + 1),
                         constant(duration / segments)};
    const Values point =
        builder.emit(Op::TrailPoint,
                     join({ring, channels, start.at(ParticleField::Age), end.at(ParticleField::Age),
                           start.at(ParticleField::Position), end.at(ParticleField::Position)}));
    for (std::size_t axis = 0; axis < 3; ++axis)
      builder.code().stores.push_back({channels[axis], point[axis]});
    emitter.trail = join({emitter.trail, channels});
    points = join({points, point});
  }
  return points;
}

}  // namespace

void lower_extent(EmitterLowering& emitter, Builder& builder, const ParticleState& start,
                  const ParticleState& end) {
  // As the draw stream will see it.
  ParticleState shown = {end.fields, end.attributes};
  ParticleEnvironment environment(emitter, builder, shown);
  const Fields fields = drawn_fields(environment);
  Values points = emitter.source.has(Op::Beam) ? Values() : end.fields.at(ParticleField::Position);
  Value reach = constant(0);
  for (const Node* node : emitter.source.in_stage(vm::Stage::Draw)) {
    const Given operands = is_strip(*node) ? strip_operands(environment, *node, fields)
                                           : geometry_operands(environment, *node, fields);
    if (node->is(Op::Beam))
      points = join({points, attribute_operands(environment, *node, "from"),
                     attribute_operands(environment, *node, "to")});
    if (node->is(Op::Trail) && emitter.trail.empty()) {
      points = join({points, record_trail(emitter, builder, *node, start.fields, end.fields)});
    }
    const Value own = is_strip(*node) ? strip_reach(builder, *node, operands)
                                      : geometry_reach(builder, *node, operands, fields);
    // In this order, one op's NaN does not hide another's reach.
    reach = builder(Op::Max, with_vertex_limits(environment, *node, own), reach);
  }
  builder.location = emitter.ir.location;
  builder.emit(Op::Bounds, join({{reach}, points}));
}

}  // namespace mote::compiler
