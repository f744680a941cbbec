#include "compiler/src/passes/passes.hpp"

namespace mote::compiler {

void remove_dead_ops(Code& code) {
  std::vector<bool> used(code.temps);
  const auto use = [&](Value value) {
    if (value.is_temp()) used[value.index] = true;
  };
  const auto needed = [&](const Instruction& instruction) {
    const auto outputs = used.begin() + instruction.first_temp;
    const auto end = outputs + vm::output_count(instruction.info());
    return outputs == end ? instruction.has_effect() : std::find(outputs, end, true) != end;
  };
  for (const Store& store : code.stores) use(store.value);
  for (std::size_t i = code.instructions.size(); i-- > 0;) {
    if (needed(code.instructions[i])) std::ranges::for_each(code.instructions[i].inputs, use);
  }
  std::erase_if(code.instructions, [&](const Instruction& each) { return !needed(each); });
}

}  // namespace mote::compiler
