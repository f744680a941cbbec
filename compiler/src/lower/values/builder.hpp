// Appends instructions to one stream, and remembers which of their results are constant.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

class Builder {
 public:
  Builder(Module& module, Code& code) : module_(module), code_(code) {}

  // Throws LimitError.
  Values emit(Op op, Values inputs);

  // For an op with one output.
  template <class... Inputs>
  Value operator()(Op op, Inputs... inputs) {
    return emit(op, {inputs...})[0];
  }
  // The same, where several inputs make instructions of their own. Only braces fix their order,
  // which would otherwise depend on the compiler that built Mote.
  Value operator()(Op op, std::initializer_list<Value> inputs) { return emit(op, inputs)[0]; }

  // A one-output op on each component. An input of one component serves them all.
  Values each(Op op, std::initializer_list<Values> inputs);

  // The value, if it can be known now.
  [[nodiscard]] std::optional<float> known(Value value) const;

  [[nodiscard]] Module& module() const { return module_; }
  [[nodiscard]] Code& code() const { return code_; }

  Location location;  // given to the instructions that follow
  // The place of a nested file is the same throughout a stream, so it is worked out once.
  std::map<std::pair<std::size_t, bool>, Values> nest_places;

 private:
  Module& module_;
  Code& code_;
  std::map<Value, Value> known_;
};

inline Values filled(std::size_t width, float number) { return Values(width, constant(number)); }

// The parts, one after another.
Values join(std::initializer_list<Values> parts);

}  // namespace mote::compiler
