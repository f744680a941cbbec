// Fuzzes the disassembler and the cost report, which take whatever the verifier accepts.
#include <vector>

#include "mote/compiler.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/support/sealing.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::span given = std::as_bytes(std::span(data, size));
  std::vector<std::byte> bytes(given.begin(), given.end());
  mote::test::seal_bytecode(bytes);
  mote::test::require(bool{mote::disassemble(bytes)} == bool{mote::effect_cost(bytes)},
                      "both take the same files");
  return 0;
}
