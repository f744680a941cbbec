#include "compiler/src/lower/draw/extent.hpp"

#include "compiler/src/lower/draw/geometry.hpp"
#include "compiler/src/lower/draw/posed.hpp"
#include "compiler/src/lower/draw/strips.hpp"
#include "compiler/src/lower/draw/trail_points.hpp"
#include "compiler/src/lower/draw/vertex_limit.hpp"

namespace mote::compiler {

void lower_extent(EmitterLowering& emitter, Builder& builder, const ParticleState& start,
                  const ParticleState& end) {
  ParticleState shown = end.shown();
  ParticleEnvironment environment(emitter, builder, shown);
  const Fields common = drawn_fields(environment);
  Values points = emitter.source.has(Op::Beam) ? Values() : end.fields.at(ParticleField::Position);
  Value reach = constant(0);
  for (const Node* node : emitter.source.in_stage(vm::Stage::Draw)) {
    const Fields fields = fields_of_drawer(environment, *node, common);
    const Given operands = is_strip(*node) ? strip_operands(environment, *node, fields)
                                           : geometry_operands(environment, *node, fields);
    if (node->is(Op::Beam))
      points = join({points, attribute_operands(environment, *node, "from"),
                     attribute_operands(environment, *node, "to")});
    if (node->is(Op::Trail) && emitter.trail.empty()) {
      points = join({points, record_trail(environment, *node, start.fields)});
    }
    const Value own = is_strip(*node) ? strip_reach(environment, *node, operands, fields, points)
                                      : geometry_reach(builder, *node, operands, fields);
    // In this order, one op's NaN does not hide another's reach.
    reach = builder(Op::Max,
                    with_vertex_limits(environment, *node, posed_reach(environment, *node, own)),
                    reach);
  }
  builder.location = emitter.ir.location;
  builder.emit(Op::Bounds, join({{reach}, points}));
}

}  // namespace mote::compiler
