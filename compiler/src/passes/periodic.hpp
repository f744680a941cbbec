// The operands of which only the remainder by some period matters.
#pragma once

#include <numbers>

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

// Calls `visit(index of the input, period)` for each.
template <class Visit>
void for_each_periodic_input(const Instruction& instruction, Visit visit) {
  const auto named = [&](std::string_view name, float period) {
    visit(instruction.input_index(name), constant(period));
  };
  const auto all = [&](float period) {
    for (std::size_t index = 0; index < instruction.inputs.size(); ++index)
      visit(index, constant(period));
  };
  switch (instruction.op) {
    case Op::Sin:
    case Op::Cos:
    case Op::Tan: return all(2 * std::numbers::pi_v<float>);
    case Op::Mod: return visit(0, instruction.inputs[1]);
    case Op::Noise: return all(vm::kNoisePeriod);
    case Op::Rotation: return all(360);
    case Op::Axes: return named("angle", 360);
    case Op::InitRotation: return named("rotation", 360);
    case Op::Turbulence: return named("phase", 1);
    // Strands need only differ from those that are alive with them.
    // Neighbours along one must keep their difference in `scroll`, and so lose it only this seldom.
    case Op::Ribbon: named("strand", 0x1p20F); return named("scroll", 4096);
    case Op::Ring:
    case Op::Trail:
    case Op::Beam: return named("scroll", 1);
    default: return;
  }
}

}  // namespace mote::compiler
