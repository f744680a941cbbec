#include "compiler/src/lower/values/builder.hpp"

#include "compiler/src/ir/constants.hpp"

namespace mote::compiler {

Values Builder::emit(Op op, Values inputs) {
  count_ops(module_, 1, location);
  Values constants = inputs;
  for (Value& input : constants) {
    if (const std::optional<float> number = known(input)) input = constant(*number);
  }
  Values outputs = code_.append(op, std::move(inputs), location);
  if (const std::optional<Values> results = evaluate(module_, op, constants)) {
    for (std::size_t i = 0; i < outputs.size(); ++i) known_[outputs[i]] = (*results)[i];
  }
  return outputs;
}

Values Builder::each(Op op, std::initializer_list<Values> inputs) {
  Values results(std::ranges::max_element(inputs, {}, &Values::size)->size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    Values operands;
    for (const Values& input : inputs) operands.push_back(input[input.size() == 1 ? 0 : i]);
    results[i] = emit(op, std::move(operands))[0];
  }
  return results;
}

std::optional<float> Builder::known(Value value) const {
  if (value.is_constant()) return value.number();
  const auto found = known_.find(value);
  return found != known_.end() ? std::optional(found->second.number()) : std::nullopt;
}

Values join(std::initializer_list<Values> parts) {
  Values all;
  for (const Values& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace mote::compiler
