// Fuzzes the importers. The seeds and the dictionary decide which, as the content does.
#include "importers/common/import.hpp"
#include "tests/fuzz/exercise.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using mote::test::require;
  const std::filesystem::path seeds = MOTE_SOURCE_DIR "/tests/fuzz/seeds";
  const mote::importer::Input input = {seeds / "fuzzed", {data, data + size}};
  const std::filesystem::path folder = seeds / "never made";
  // Compiling takes far longer than importing, and has its own fuzzer. The content picks the few
  // inputs that get it, so that a finding can be replayed.
  const bool compiles = std::hash<std::string>()(input.bytes) % 64 == 0;
  const auto check = [&](std::string_view xml, const std::filesystem::path& path) {
    return compiles ? mote::compile(xml, path).diagnostics : std::vector<mote::Diagnostic>();
  };
  const auto report = [](const mote::Diagnostic& diagnostic) {
    require(!mote::format_diagnostic(diagnostic).empty(), "a diagnostic can be shown");
  };
  const auto write = [&](const std::filesystem::path& path, std::string_view bytes) {
    require(path.lexically_normal().parent_path() == folder, "a file stays in the output folder");
    if (compiles && path.extension() == ".xml")
      require(mote::compile(bytes, path).ok(), "what is written compiles");
  };
  mote::importer::import_effects({&input, 1}, {folder}, {check, report, write});
  return 0;
}
