// Repeats one stream's computations in another. Hoisting and sinking are both made of this: they
// copy all that can be copied, use what they need, and leave the rest for dead-op removal.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

// Appends to a Code, but only what it does not compute already.
class Appender {
 public:
  explicit Appender(Code& code);
  Values append(const Instruction& instruction);

 private:
  // Orders instructions, or indices of those in `code`, so that equal computations are equivalent.
  struct ByComputation {
    using is_transparent = void;
    const Code* code;

    bool operator()(const Instruction& left, const Instruction& right) const;
    bool operator()(const auto& left, const auto& right) const {
      return (*this)(instruction(left), instruction(right));
    }
    [[nodiscard]] const Instruction& instruction(std::size_t index) const {
      return code->instructions[index];
    }
    static const Instruction& instruction(const Instruction& itself) { return itself; }
  };

  Code& code_;
  std::set<std::size_t, ByComputation> computed_;
};

// What a value of the source stream is in the target, or nothing if the target cannot have it.
// It is not asked about constants and immediates. For a temp, nothing means "try to recompute it".
using Translate = std::function<std::optional<Value>(Value)>;

class Transplant {
 public:
  // Copies to `target` every instruction of `source` that has no effect and whose inputs it can
  // have.
  Transplant(const Code& source, Code& target, Translate translate);

  [[nodiscard]] std::optional<Value> operator()(Value source_value) const;

 private:
  Translate translate_;
  std::vector<std::optional<Value>> copies_;
};

// Replaces reads of channels in `code` by values that `preamble` computes, and puts that first.
void replace_channels(Code& code, Code preamble, const std::map<Value, Value>& replacements);

}  // namespace mote::compiler
