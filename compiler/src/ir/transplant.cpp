#include "compiler/src/ir/transplant.hpp"

namespace mote::compiler {

bool Appender::ByComputation::operator()(const Instruction& left, const Instruction& right) const {
  if (left.op != right.op) return left.op < right.op;
  const bool commutes = left.op == Op::Add || left.op == Op::Mul;
  if (!commutes) return left.inputs < right.inputs;
  return std::minmax(left.inputs[0], left.inputs[1]) <
         std::minmax(right.inputs[0], right.inputs[1]);
}

Appender::Appender(Code& code) : code_(code), computed_(ByComputation{&code}) {
  for (std::size_t i = 0; i < code.instructions.size(); ++i) {
    if (!code.instructions[i].has_effect()) computed_.insert(i);
  }
}

Values Appender::append(const Instruction& instruction) {
  const auto add = [&] {
    return code_.append(instruction.op, instruction.inputs, instruction.location);
  };
  if (instruction.has_effect()) return add();
  const auto [same, after] = computed_.equal_range(instruction);
  if (same != after) return code_.instructions[*same].outputs();
  Values outputs = add();
  computed_.insert(after, code_.instructions.size() - 1);
  return outputs;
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
