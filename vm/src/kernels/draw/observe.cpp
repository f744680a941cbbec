// Observe, which hands out particles one at a time.

#include <cmath>

#include "vm/src/kernels/simd/checked.hpp"

namespace mote::vm {
namespace {

void observe(Machine& machine, const Instruction& instruction) {
  const DrawTarget& target = *machine.drawing.target;
  const Placement& placement = machine.drawing.shown->placement;
  for (std::uint32_t lane = 0; lane < machine.count; ++lane) {
    const Operand* operand = instruction.operands;
    // The sign of a zero and the bits of a NaN are not part of the same-bits promise.
    const auto next = [&] {
      const float value = machine.read(*operand++)[lane];
      return std::isfinite(value) && value != 0 ? value : 0.0F;
    };
    Particle particle;
    particle.age = next();
    for (std::size_t axis = 0; axis < 3; ++axis) {
      particle.position[axis] = target.observed_offset[axis] + double{placement.scale} * next();
    }
    for (float& speed : particle.velocity) speed = placement.scale * next();
    particle.size = placement.scale * next();
    for (float& channel : particle.color) channel = next();
    target.observe(target.user, particle);
  }
}

}  // namespace

void add_observe_kernel(KernelTable& table) {
  enter<Op::Observe>(table, observe, "age position:3 velocity:3 size color:4");
}

}  // namespace mote::vm
