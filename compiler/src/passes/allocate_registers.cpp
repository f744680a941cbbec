#include "compiler/src/passes/allocate_registers.hpp"

#include <map>
#include <set>
#include <utility>

namespace mote::compiler {
namespace {

// The index of the last instruction to read each value. Stores read after them all.
std::map<Value, std::size_t> find_last_reads(const Code& code) {
  std::map<Value, std::size_t> last_read;
  for (std::size_t at = 0; at < code.instructions.size(); ++at) {
    for (const Value input : code.instructions[at].inputs) last_read[input] = at;
  }
  for (const Store& store : code.stores) last_read[store.value] = code.instructions.size();
  return last_read;
}

// Gives stored temps their slots as homes, adding a copy for each that cannot be computed there.
std::map<Value, Value> place_stores(Code& code, Op copy, bool in_place) {
  // Stores happen together, so one that takes another channel's old value must take it first.
  for (Store& store : code.stores) {
    if (store.value.bank == Bank::Channel) store.value = code.append(copy, {store.value}, {})[0];
  }
  std::map<Value, std::size_t> last_read = find_last_reads(code);
  std::map<Value, std::size_t> written_at;
  for (std::size_t at = 0; at < code.instructions.size(); ++at) {
    for (const Value output : code.instructions[at].outputs()) written_at[output] = at;
  }
  std::map<Value, Value> homes;
  for (const Store& store : std::exchange(code.stores, {})) {
    const bool direct = in_place && store.value.is_temp() && !homes.contains(store.value) &&
                        last_read[store.slot] <= written_at[store.value];
    homes[direct ? store.value : code.append(copy, {store.value}, {})[0]] = store.slot;
  }
  return homes;
}

}  // namespace

PlacedCode allocate_registers(Code code, Stream stream, bool reuse) {
  std::map<Value, Value> homes =
      place_stores(code, stream == Stream::Init ? Op::Init : Op::Set, reuse);
  const std::map<Value, std::size_t> last_read = find_last_reads(code);
  PlacedCode placed;
  std::set<Value> free;
  const auto release_if_dead = [&](Value value, std::size_t at) {
    const auto read = last_read.find(value);
    const bool dead = read == last_read.end() || read->second == at;
    if (reuse && value.is_temp() && dead && homes.at(value).is_temp()) free.insert(homes.at(value));
  };

  for (std::size_t at = 0; at < code.instructions.size(); ++at) {
    const Instruction& instruction = code.instructions[at];
    PlacedInstruction& result =
        placed.instructions.emplace_back(PlacedInstruction{instruction.op, instruction.location});
    // Any other kernel may write over its inputs.
    const bool overwrites = instruction.op != Op::Collide;
    for (const Value input : instruction.inputs) {
      result.inputs.push_back(input.is_temp() ? homes.at(input) : input);
      if (overwrites) release_if_dead(input, at);
    }
    for (const Value output : instruction.outputs()) {
      if (!homes.contains(output)) {
        homes[output] = free.empty() ? in_bank(Bank::Register, placed.registers++)
                                     : free.extract(free.begin()).value();
      }
      result.outputs.push_back(homes.at(output));
    }
    for (const Value input : overwrites ? Values() : instruction.inputs) release_if_dead(input, at);
    for (const Value output : instruction.outputs()) release_if_dead(output, at);
  }
  return placed;
}

}  // namespace mote::compiler
