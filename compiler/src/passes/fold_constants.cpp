#include <cmath>

#include "compiler/src/ir/constants.hpp"
#include "compiler/src/passes/passes.hpp"

namespace mote::compiler {
namespace {

// The input that the instruction returns unchanged, if there is one. x + 0 is not among them,
// because it turns −0 into 0.
std::optional<Value> identity(const Instruction& instruction) {
  const Values& in = instruction.inputs;
  switch (instruction.op) {
    case Op::Init:
    case Op::Set: return in[0];
    case Op::Mul:
      if (in[0] == constant(1)) return in[1];
      [[fallthrough]];
    case Op::Div: return in[1] == constant(1) ? std::optional(in[0]) : std::nullopt;
    case Op::Sub: return in[1] == constant(0) ? std::optional(in[0]) : std::nullopt;
    case Op::Random:
      return in[0] == in[1] && in[0].is_constant() && std::isnormal(in[0].number())
                 ? std::optional(in[0])
                 : std::nullopt;
    case Op::Min:
    case Op::Max: return in[0] == in[1] ? std::optional(in[0]) : std::nullopt;
    case Op::Select:
      if (in[0].is_constant()) return in[0].number() != 0 ? in[1] : in[2];
      return in[1] == in[2] ? std::optional(in[1]) : std::nullopt;
    default: return std::nullopt;
  }
}

// A named op stays an instruction, but the components that it merely passes on need not go through
// it. Otherwise a colour with only its alpha varying would take four channels.
void bypass_components(const Instruction& instruction, Values& outputs) {
  const Op op = instruction.op;
  if (op == Op::AlphaAge || op == Op::AlphaRate) {
    std::copy_n(instruction.input("color").begin(), 3, outputs.begin());
  } else if (op == Op::ColorRate) {
    outputs[3] = instruction.input("color")[3];
  } else if (op == Op::InitColor || op == Op::InitRotation) {
    if (std::ranges::all_of(instruction.inputs, &Value::is_constant)) return;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (instruction.inputs[i].is_constant()) outputs[i] = instruction.inputs[i];
    }
  }
}

}  // namespace

void fold_constants(const Module& module, Code& code) {
  rewrite(code, [&](Code& out, const Instruction& instruction) -> Values {
    if (const std::optional<Value> same = identity(instruction)) return {*same};
    if (instruction.info().stage == vm::Stage::Arithmetic) {
      if (auto results = evaluate(module, instruction.op, instruction.inputs)) return *results;
    }
    Values outputs = out.append(instruction.op, instruction.inputs, instruction.location);
    bypass_components(instruction, outputs);
    return outputs;
  });
  std::erase_if(code.stores, [](const Store& store) { return store.value == store.slot; });
}

}  // namespace mote::compiler
