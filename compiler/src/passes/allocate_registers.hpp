// The last pass: gives each temp a place, and turns stores into instructions.
#pragma once

#include <vector>

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

// Here a Register is a real one, and a Channel is read as it is at that moment.
struct PlacedInstruction {
  Op op;
  Location location;
  Values inputs;
  Values outputs;
};

struct PlacedCode {
  std::vector<PlacedInstruction> instructions;
  std::uint32_t registers = 0;
};

// With `reuse`, a register is used again once its value is dead, and a stored value is computed
// straight into its slot wherever the slot's old value is dead. Without, each temp has its own.
PlacedCode allocate_registers(Code code, Stream stream, bool reuse);

}  // namespace mote::compiler
