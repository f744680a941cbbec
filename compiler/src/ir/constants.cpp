#include "compiler/src/ir/constants.hpp"

#include "vm/src/interpreter/evaluate.hpp"

namespace mote::compiler {

std::optional<Values> evaluate(const Module& module, Op op, const Values& inputs) {
  const vm::OpInfo& info = vm::op_info(op);
  const auto known = [](Value value) {
    return value.is_constant() || value.bank == Bank::Immediate;
  };
  if (info.effect != vm::SideEffect::None || op == Op::InitMesh ||
      !std::ranges::all_of(inputs, known)) {
    return std::nullopt;
  }
  std::vector<float> numbers;
  std::vector<vm::Operand> operands;
  for (const Value input : inputs) {
    const std::size_t index = input.is_constant() ? numbers.size() : input.index;
    operands.push_back({input.bank, static_cast<std::uint16_t>(index)});
    numbers.push_back(input.number());
  }
  vm::Program program;
  program.constants = numbers;
  vm::Curve curve;
  std::vector<float> table;
  if (op == Op::Curve || op == Op::Gradient) {
    curve = module.curves[inputs[0].index].view();
    table.resize(curve.table_floats());
    vm::prepare_curve(curve, table);
    program.curves = {&curve, 1};
    operands[0].index = 0;
  }
  vm::Table looked_up;
  if (op == Op::Lookup || op == Op::Field) {
    looked_up = {module.tables[inputs[0].index]};
    program.tables = {&looked_up, 1};
    operands[0].index = 0;
  }
  static const vm::Evaluator evaluator;
  std::vector<float> results(vm::output_count(info));
  evaluator.run(program, op, operands, results);
  Values outputs(results.size());
  std::ranges::transform(results, outputs.begin(), constant);
  return outputs;
}

}  // namespace mote::compiler
