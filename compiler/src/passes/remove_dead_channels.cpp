#include <map>
#include <set>

#include "compiler/src/passes/passes.hpp"

namespace mote::compiler {
namespace {

constexpr auto kFirstInherited = static_cast<std::uint32_t>(vm::Input::Inherited);

// The channels and inherited inputs that each emitter needs. They start as none and grow until they
// settle, so that a value that only feeds itself is found to be dead.
using Needs = std::vector<std::set<Value>>;

bool is_carried(Value value) {
  return value.bank == Bank::Channel ||
         (value.bank == Bank::Input && value.index >= kFirstInherited);
}

// `code` without the stores and inherited values that are not needed, or what only they used.
Code trimmed(Code code, const Needs& needs, std::size_t emitter) {
  std::erase_if(code.stores, [&](const Store& store) {
    return store.slot.bank == Bank::Channel && !needs[emitter].contains(store.slot);
  });
  for (Instruction& instruction : code.instructions) {
    if (instruction.op != Op::Emit) continue;
    const std::size_t first = instruction.input_index("inherited");
    Values inputs(instruction.inputs.begin(),
                  instruction.inputs.begin() + static_cast<std::ptrdiff_t>(first));
    for (std::size_t i = first; i < instruction.inputs.size(); ++i) {
      const Value child_input = in_bank(Bank::Input, kFirstInherited, (i - first) / 2);
      if (needs[emit_target(instruction)].contains(child_input))
        inputs.push_back(instruction.inputs[i]);
    }
    instruction.inputs = std::move(inputs);
  }
  remove_dead_ops(code);
  return code;
}

Needs find_needs(const Module& module) {
  Needs needs(module.emitters.size());
  std::set<std::size_t> stale;  // emitters to look at again
  std::vector<std::set<std::size_t>> parents(module.emitters.size());
  for (std::size_t index = 0; index < module.emitters.size(); ++index) {
    stale.insert(index);
    for (const Code& code : module.emitters[index].streams) {
      for (const Instruction& instruction : code.instructions) {
        if (instruction.op == Op::Emit) parents[emit_target(instruction)].insert(index);
      }
    }
  }
  while (!stale.empty()) {
    const std::size_t index = stale.extract(stale.begin()).value();
    const std::size_t before = needs[index].size();
    for (const Code& code : module.emitters[index].streams) {
      const Code kept = trimmed(code, needs, index);
      for_each_use(kept, [&](Value value) {
        if (is_carried(value)) needs[index].insert(value);
      });
    }
    if (needs[index].size() == before) continue;
    stale.insert(index);
    stale.insert(parents[index].begin(), parents[index].end());
  }
  return needs;
}

void renumber(EmitterIr& emitter, const std::set<Value>& needed) {
  std::map<Value, Value> numbers;
  std::vector<std::string> channels;
  emitter.inherited = 0;
  for (const Value value : needed) {
    if (value.bank == Bank::Channel) {
      numbers[value] = in_bank(Bank::Channel, channels.size());
      channels.push_back(emitter.channels[value.index]);
    } else {
      numbers[value] = in_bank(Bank::Input, kFirstInherited, emitter.inherited++);
    }
  }
  emitter.channels = std::move(channels);
  const auto rename = [&](Value& value) {
    if (is_carried(value)) value = numbers.at(value);
  };
  for (Code& code : emitter.streams) {
    for_each_use(code, rename);
    for (Store& store : code.stores) rename(store.slot);
  }
}

}  // namespace

void remove_dead_channels(Module& module) {
  const Needs needs = find_needs(module);
  for (std::size_t index = 0; index < module.emitters.size(); ++index) {
    EmitterIr& emitter = module.emitters[index];
    for (Code& code : emitter.streams) code = trimmed(std::move(code), needs, index);
    renumber(emitter, needs[index]);
  }
}

}  // namespace mote::compiler
