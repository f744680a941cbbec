// Fuzzes the loader and verifier, past the checksum, and runs what they accept.
#include <vector>

#include "tests/fuzz/exercise.hpp"
#include "tests/support/sealing.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::span given = std::as_bytes(std::span(data, size));
  std::vector<std::byte> bytes(given.begin(), given.end());
  mote::test::seal_bytecode(bytes);
  mote::test::exercise_effect(bytes);
  return 0;
}
