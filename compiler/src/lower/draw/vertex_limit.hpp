// How far a drawing op's Vertex elements may move what it draws.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

inline Value with_vertex_limits(ParticleEnvironment& environment, const Node& drawer, Value reach) {
  Builder& builder = environment.builder;
  for (const Node& step : drawer.steps) {
    if (step.name != "Vertex") continue;
    const Values limit = environment.placement().nest().scaled(
        builder, attribute_operands(environment, step, "limit"));
    reach = builder(Op::Add, reach, builder(Op::Abs, limit[0]));
  }
  return reach;
}

}  // namespace mote::compiler
