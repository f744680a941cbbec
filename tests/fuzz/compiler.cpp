// Fuzzes the XML and expression compiler, and runs what it compiles.
#include "mote/compiler.hpp"
#include "tests/fuzz/exercise.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using mote::test::require;
  const mote::Compilation result =
      mote::compile({reinterpret_cast<const char*>(data), size},
                    MOTE_SOURCE_DIR "/effects/fuzzed.xml", {.optimize = size % 4 != 0});
  bool has_error = false;
  for (const mote::Diagnostic& diagnostic : result.diagnostics) {
    has_error = has_error || diagnostic.severity == mote::Severity::Error;
    require(!mote::format_diagnostic(diagnostic).empty() &&
                !diagnostic.message.starts_with("a fault in the compiler"),
            diagnostic.message.c_str());
  }
  require(result.ok() != has_error, "there is bytecode or an error");
  if (result.ok())
    require(mote::effect_cost(result.bytecode) && mote::test::exercise_effect(result.bytecode),
            "what compiles, loads");
  return 0;
}
