// Fuzzes the editor's reading of a file, and its writing back.
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/random_edits.hpp"
#include "tools/edit/splice.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  try {
    mote::test::edit_at_random(bytes, static_cast<std::uint32_t>(std::hash<std::string>()(bytes)),
                               6);
  } catch (const mote::tools::edit::Refusal&) {
    return 0;  // as past a limit
  } catch (const std::logic_error& broken) {
    mote::test::require(false, broken.what());
  }
  return 0;
}
