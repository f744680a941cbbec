#include "compiler/src/passes/passes.hpp"

namespace mote::compiler {

void join_multiply_adds(Code& code) {
  std::vector<int> uses(code.temps);
  for_each_use(code, [&](Value value) {
    if (value.is_temp()) ++uses[value.index];
  });
  std::vector<const Instruction*> product(code.temps);
  for (Instruction& instruction : code.instructions) {
    if (instruction.op == Op::Mul && uses[instruction.first_temp] == 1) {
      product[instruction.first_temp] = &instruction;
    }
    for (std::size_t side = 0; side < 2 && instruction.op == Op::Add; ++side) {
      const Value term = instruction.inputs[side];
      if (!term.is_temp() || product[term.index] == nullptr) continue;
      const Values& factors = product[term.index]->inputs;
      instruction.op = Op::MulAdd;
      instruction.inputs = {factors[0], factors[1], instruction.inputs[1 - side]};
    }
  }
}

}  // namespace mote::compiler
