// Enters kernels in a table. One that disagrees with its op's row does not compile.
#pragma once

#include <algorithm>

#include "vm/src/interpreter/kernel_table.hpp"
#include "vm/src/program/op_rows.hpp"

namespace mote::vm {

constexpr const OpInfo& row_of(Op op) { return rows::kTable[static_cast<std::size_t>(op)]; }

// Not constexpr, so a constant expression that calls it is an error with this name in it.
void these_are_not_the_operands_in_the_ops_row();

// The operands that a kernel is written for: the name of each input, with its width unless that is
// 1, then "->" and the outputs, if there are any. As in "distance point:3 position:3".
template <Op Which>
struct OperandList {
  consteval OperandList(const char* text) {
    std::string_view rest = text;
    const auto expect = [&](std::string_view name, std::uint32_t width = 1) {
      const std::string_view word = rest.substr(0, rest.find(' '));
      rest.remove_prefix(std::min(word.size() + 1, rest.size()));
      const std::size_t colon = std::min(word.find(':'), word.size());
      std::uint32_t written = colon == word.size() ? 1 : 0;
      for (std::size_t at = colon + 1; at < word.size(); ++at)
        written = 10 * written + static_cast<std::uint32_t>(word[at] - '0');
      if (word.substr(0, colon) != name || written != width)
        these_are_not_the_operands_in_the_ops_row();
    };
    const OpInfo& row = row_of(Which);
    for_each_input(row, [&](const Attribute& in) { expect(in.name, operand_width(in.type)); });
    if (!row.repeated.empty()) expect(row.repeated);
    if (row.writes.size() != 0) expect("->");
    for (const ParticleField field : row.writes)
      expect(field_info(field).name, operand_width(field_info(field).type));
    if (!rest.empty()) these_are_not_the_operands_in_the_ops_row();
  }
};

// For a kernel that reads its operands itself. kernel-inl.hpp has `lift` for the rest.
template <Op Which>
void enter(KernelTable& table, Kernel kernel, OperandList<Which> /*checked*/) {
  table.ops[static_cast<std::size_t>(Which)] = kernel;
}

}  // namespace mote::vm
