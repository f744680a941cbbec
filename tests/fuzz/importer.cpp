// Fuzzes the importers. The seeds and the dictionary decide which, as the content does.
#include "compiler/src/import/import.hpp"
#include "tests/fuzz/exercise.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using mote::test::require;
  const std::filesystem::path seeds = MOTE_SOURCE_DIR "/tests/fuzz/seeds";
  const mote::importer::Input input = {seeds / "fuzzed", {data, data + size}};
  const std::filesystem::path folder = seeds / "never made";
  const auto report = [](const mote::Diagnostic& diagnostic) {
    require(!mote::format_diagnostic(diagnostic).empty(), "a diagnostic can be shown");
  };
  const auto write = [&](const std::filesystem::path& path, std::string_view /*bytes*/) {
    require(path.lexically_normal().parent_path() == folder, "a file stays in the output folder");
  };
  mote::importer::import_effects({&input, 1}, {folder}, {report, write});
  return 0;
}
