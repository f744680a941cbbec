// The immediates of Ribbon and Trail, at values that the compiler does not write.

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/drawn.hpp"
#include "tests/support/sealing.hpp"
#include "vm/src/program/bytecode.hpp"

namespace mote::test::strip_operands_tests {
namespace {

using Bytes = std::vector<std::byte>;

// The effect, with another value for one immediate of its last drawing op.
Bytes with_immediate(const std::string& xml, std::string_view name, std::uint8_t value) {
  Bytes bytes = bytecode(xml);
  const Result<vm::Program> program = vm::load_program(bytes);
  const vm::Instruction& op = program->emitters[0].stream(vm::Stream::Draw).back();
  Bytes operands;
  for (const auto [bank, index] : std::span(op.operands, op.input_count)) {
    operands.insert(operands.end(), {static_cast<std::byte>(bank), static_cast<std::byte>(index),
                                     static_cast<std::byte>(index >> 8)});
  }
  const std::size_t offset = vm::input_offset(vm::op_info(op.op), name);
  std::search(bytes.begin(), bytes.end(), operands.begin(),
              operands.end())[static_cast<std::ptrdiff_t>(3 * offset + 1)] = std::byte{value};
  seal_bytecode(bytes);
  return bytes;
}

std::string refusal(const std::string& op, std::string_view name, std::uint8_t value) {
  return vm::load_program(with_immediate(burst(1, op), name, value)).error().message;
}

TEST(StripOperands, ThatNameNothingAreRefused) {
  EXPECT_EQ(refusal("<Ribbon/>", "form", 3), "");
  EXPECT_EQ(refusal("<Ribbon/>", "form", 4), "a Ribbon's form is unknown");
  EXPECT_EQ(refusal("<Trail/>", "cap", 4), "");
  EXPECT_EQ(refusal("<Trail/>", "cap", 2), "a Trail's cap is unknown");
  EXPECT_EQ(refusal("<Trail/>", "corners", 4), "a Trail has too many corners");
  EXPECT_EQ(refusal("<Trail/>", "corners", 1), "an instruction lacks its points");
  EXPECT_EQ(refusal("<Trail segments='3'/>", "corners", 3), "an instruction lacks its points");
}

// The loader gives a file of version 1 this form.
TEST(StripOperands, ARibbonOfForm0BreaksWhereverItsStrandChanges) {
  Playback playback(with_immediate(
      burst(3000,
            "<Init name='position.x' value='id / 100'/><Ribbon strand='mod(floor(id / 750), 2)'/>"),
      "form", 0));
  const std::vector<Strip> strips = Drawn(playback.start().world).strips();
  ASSERT_EQ(strips.size(), 4U);
  for (const Strip& strip : strips) {
    EXPECT_EQ(strip.size(), 750U);
    EXPECT_NEAR(strip.back().center.x - strip.front().center.x, 7.49, 1e-4);
  }
}

}  // namespace
}  // namespace mote::test::strip_operands_tests
