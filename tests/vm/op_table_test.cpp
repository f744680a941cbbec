// The op table against the kernels.

#include "vm/src/program/op_table.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/support/playback.hpp"
#include "vm/src/interpreter/kernel_table.hpp"

namespace mote::test::op_table_tests {
namespace {

TEST(OpTable, EveryOpHasAKernelOnEveryInstructionSetAndAUniqueName) {
  std::set<std::string_view> names;
  for (const vm::OpInfo& op : vm::op_table()) {
    EXPECT_TRUE(names.insert(op.name).second) << op.name;
    for (const Isa isa : available_isas())
      EXPECT_NE(vm::make_kernel_table(isa)[op.op], nullptr) << op.name;
  }
}

}  // namespace
}  // namespace mote::test::op_table_tests
