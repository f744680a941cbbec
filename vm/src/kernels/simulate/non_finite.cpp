// The slow, exact half of KillNonFinite.

#include <cmath>

#include "vm/src/interpreter/kernel_table.hpp"

namespace mote::vm {

void kill_non_finite_lanes(Machine& machine, const Instruction& instruction) {
  for (std::uint32_t lane = 0; lane < machine.count; ++lane) {
    bool finite = true;
    for (std::size_t i = 0; i < instruction.input_count; ++i) {
      finite = finite && std::isfinite(machine.read(instruction.operands[i])[lane]);
    }
    if (finite) continue;
    add_lane(machine.dead.lanes, lane);
    machine.dead.any = true;
    if (has_lane(machine.dead.silent, lane)) continue;
    add_lane(machine.dead.silent, lane);
    ++machine.binding.counts[machine.binding.emitter].non_finite;
  }
}

}  // namespace mote::vm
