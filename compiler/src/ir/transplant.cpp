#include "compiler/src/ir/transplant.hpp"

namespace mote::compiler {
namespace {

std::pair<Op, Values> signature(const Instruction& instruction) {
  Values inputs = instruction.inputs;
  const bool commutes = instruction.op == Op::Add || instruction.op == Op::Mul;
  if (commutes && inputs[1] < inputs[0]) std::swap(inputs[0], inputs[1]);
  return {instruction.op, std::move(inputs)};
}

}  // namespace

Appender::Appender(Code& code) : code_(code) {
  for (const Instruction& instruction : code.instructions) {
    if (!instruction.has_effect()) computed_.emplace(signature(instruction), instruction.outputs());
  }
}

Values Appender::append(const Instruction& instruction) {
  const auto add = [&] {
    return code_.append(instruction.op, instruction.inputs, instruction.location);
  };
  if (instruction.has_effect()) return add();
  const auto [entry, is_new] = computed_.try_emplace(signature(instruction));
  if (is_new) entry->second = add();
  return entry->second;
}

Transplant::Transplant(const Code& source, Code& target, Translate translate)
    : translate_(std::move(translate)), copies_(source.temps) {
  Appender appender(target);
  for (const Instruction& instruction : source.instructions) {
    if (instruction.has_effect()) continue;
    Instruction copy = {instruction.op, {}, 0, instruction.location};
    for (const Value input : instruction.inputs) {
      if (const std::optional<Value> translated = (*this)(input))
        copy.inputs.push_back(*translated);
    }
    if (copy.inputs.size() != instruction.inputs.size()) continue;
    std::ranges::copy(appender.append(copy), copies_.begin() + instruction.first_temp);
  }
}

std::optional<Value> Transplant::operator()(Value source_value) const {
  if (source_value.is_constant() || source_value.bank == Bank::Immediate) return source_value;
  const std::optional<Value> given = translate_(source_value);
  return given || !source_value.is_temp() ? given : copies_[source_value.index];
}

void replace_channels(Code& code, Code preamble, const std::map<Value, Value>& replacements) {
  const auto replace = [&](Value& value) {
    if (const auto found = replacements.find(value); found != replacements.end())
      value = found->second;
  };
  rewrite(
      code,
      [&](Code& out, const Instruction& instruction) {
        Values inputs = instruction.inputs;
        std::ranges::for_each(inputs, replace);
        return out.append(instruction.op, std::move(inputs), instruction.location);
      },
      std::move(preamble));
  for (Store& store : code.stores) replace(store.value);
}

}  // namespace mote::compiler
