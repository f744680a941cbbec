#include "vm/src/interpreter/evaluate.hpp"

#include <algorithm>

namespace mote::vm {

void Evaluator::run(const Program& program, Op op, std::span<const Operand> inputs,
                    std::span<float> outputs) const {
  std::array<Operand, 64> operands;  // more than any op without repeated operands has
  std::ranges::copy(inputs, operands.begin());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    operands[inputs.size() + i] = {Bank::Uniform, static_cast<std::uint16_t>(i)};
  }
  std::uint8_t shared = 0;
  Machine machine;
  machine.binding.program = &program;
  machine.count = 1;
  machine.bank(Bank::Constant) = {const_cast<float*>(program.constants.data()), 1, 0, &shared};
  machine.bank(Bank::Uniform) = {outputs.data(), 1, 0, &shared};
  kernels_[op](machine, {op, static_cast<std::uint16_t>(inputs.size()), operands.data()});
}

}  // namespace mote::vm
