// Fuzzes the importers. The seeds and the dictionary decide which, as the content does.
#include <zlib.h>

#include "importers/common/import.hpp"
#include "tests/fuzz/exercise.hpp"

namespace {

// No changed byte of an .efkefc gets past its checksum, so a chunk may be given as it unpacks.
std::string as_file(const std::string& bytes) {
  if (!bytes.starts_with("EDIT")) return bytes;
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
            reinterpret_cast<const Bytef*>(bytes.data()) + 4, bytes.size() - 4, Z_NO_COMPRESSION);
  std::string file("EFKE\0\0\0\0EDIT", 12);
  for (int shift = 0; shift < 32; shift += 8) file += static_cast<char>(size >> shift);
  return file + packed.substr(0, size);
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using mote::test::require;
  const std::filesystem::path seeds = MOTE_SOURCE_DIR "/tests/fuzz/seeds";
  const mote::importer::Input input = {seeds / "fuzzed", as_file({data, data + size})};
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
