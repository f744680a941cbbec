#include "compiler/src/ir/ir.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/input/limits.hpp"

namespace mote::compiler {
namespace {

struct Slice {
  std::size_t first = 0;
  std::size_t count = 0;
};

Slice find_input(const Instruction& instruction, std::string_view name) {
  std::size_t next = 0;
  std::optional<Slice> found;
  vm::for_each_input(instruction.info(), [&](const vm::Attribute& input) {
    if (input.name == name && !found) found = {next, vm::operand_width(input.type)};
    next += vm::operand_width(input.type);
  });
  if (name == instruction.info().repeated) found = {next, instruction.inputs.size() - next};
  if (!found) throw std::logic_error("an op has no input named " + std::string(name));
  return *found;
}

}  // namespace

Values Instruction::outputs() const {
  Values values(vm::output_count(info()));
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = in_bank(Bank::Register, first_temp, i);
  return values;
}

std::span<const Value> Instruction::input(std::string_view name) const {
  const Slice slice = find_input(*this, name);
  return std::span(inputs).subspan(slice.first, slice.count);
}

std::size_t Instruction::input_index(std::string_view name) const {
  return find_input(*this, name).first;
}

Values Code::append(Op op, Values inputs, Location location) {
  Values outputs =
      instructions.emplace_back(Instruction{op, std::move(inputs), temps, location}).outputs();
  temps += static_cast<std::uint32_t>(outputs.size());
  return outputs;
}

std::size_t Code::producer(Value temp) const {
  const auto after =
      std::ranges::upper_bound(instructions, temp.index, {}, &Instruction::first_temp);
  return static_cast<std::size_t>(after - instructions.begin()) - 1;
}

std::set<Value> Code::dependents(std::size_t first, const Values& sources) const {
  std::set<Value> found(sources.begin(), sources.end());
  for (const Instruction& instruction : std::span(instructions).subspan(first)) {
    if (std::ranges::none_of(instruction.inputs, [&](Value each) { return found.contains(each); }))
      continue;
    for (const Value output : instruction.outputs()) found.insert(output);
  }
  return found;
}

Value* Code::stored_in(Value slot) {
  const auto found = std::ranges::find(stores, slot, &Store::slot);
  return found != stores.end() ? &found->value : nullptr;
}

std::optional<Value> EmitterIr::channel(std::string_view channel_name) const {
  const auto found = std::ranges::find(channels, channel_name);
  if (found == channels.end()) return std::nullopt;
  return in_bank(Bank::Channel, found - channels.begin());
}

Value EmitterIr::add_channel(std::string channel_name, Value first) {
  const Value added = in_bank(Bank::Channel, channels.size());
  channels.push_back(std::move(channel_name));
  (*this)[Stream::Init].stores.push_back({added, first});
  return added;
}

void count_ops(Module& module, std::size_t more, Location location) {
  module.lowered_ops += more;
  if (module.lowered_ops <= kMaxLoweredOps) return;
  throw LimitError(location.file != nullptr ? location : module.location,
                   fmt::format("the effect expands to more than {} ops", kMaxLoweredOps));
}

void rewrite(Code& code, const std::function<Values(Code& out, const Instruction&)>& replace,
             Code start) {
  Values renamed(code.temps);
  start.instructions.reserve(start.instructions.size() + code.instructions.size());
  const auto rename = [&](Value& value) {
    if (value.is_temp()) value = renamed[value.index];
  };
  for (Instruction& instruction : code.instructions) {
    std::ranges::for_each(instruction.inputs, rename);
    std::ranges::copy(replace(start, instruction), renamed.begin() + instruction.first_temp);
  }
  for (Store& store : code.stores) rename(store.value);
  start.stores = std::move(code.stores);
  code = std::move(start);
}

}  // namespace mote::compiler
