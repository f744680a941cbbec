#include "tests/importers/importing.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cstdlib>
#include <fstream>
#include <set>

#include "importers/common/image.hpp"

namespace mote::test {
namespace {

void write_bytes(const std::filesystem::path& path, std::string_view bytes) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
}

}  // namespace

Importing::Importing() {
  options.folder = folder.path / "out";
  put("LICENSE", "");  // so that no search goes further up
}

Importing& Importing::put(const std::string& name, const std::string& bytes) {
  write_bytes(folder.path / "game" / name, bytes);
  return *this;
}

Importing& Importing::give(const std::string& name, const std::string& bytes) {
  inputs.push_back({folder.path / "game" / name, bytes});
  return put(name, bytes);
}

Importing& Importing::give_all(const std::filesystem::path& corpus) {
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus)) {
    if (importer::has_effect_extension(entry.path())) paths.insert(entry.path());
  }
  for (const std::filesystem::path& path : paths) inputs.push_back({path, read_text(path), true});
  return *this;
}

Importing& Importing::run() {
  log.clear();
  diagnostics.clear();
  const auto report = [&](const Diagnostic& each) {
    diagnostics.push_back(each);
    log += fmt::format("{}:{}:{}: {}: {}\n", std::filesystem::path(each.file).filename().string(),
                       each.line, each.column,
                       each.severity == Severity::Error ? "error" : "warning", each.message);
  };
  const auto check = [](std::string_view xml, const std::filesystem::path& path) {
    return compile(xml, path).diagnostics;
  };
  summary = importer::import_effects(inputs, options, {check, report, write_bytes});
  return *this;
}

std::string Importing::output(const std::string& name) const {
  return read_text(options.folder / name);
}

std::string Importing::xml(std::size_t index) const {
  if (index >= summary.imported.size())
    throw std::runtime_error("too few effects were imported:\n" + log);
  return read_text(summary.imported[index]);
}

std::vector<std::byte> Importing::compiled(std::size_t index) const {
  const std::string text = xml(index);
  return bytecode(text, {}, summary.imported[index]);
}

std::vector<Particle> Importing::particles(double seconds, std::uint32_t emitter_index) const {
  std::vector<Particle> live = Playback(compiled()).run(seconds).particles(emitter_index);
  if (live.empty()) throw std::runtime_error("the effect has no particles:\n" + xml());
  return live;
}

std::string png_of(const std::vector<std::array<std::uint8_t, 4>>& row) {
  importer::Image image(std::ssize(row), 1);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i] = row[i / 4][i % 4];
  return importer::encode_png(image);
}

std::string deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
            reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED);
  packed.resize(size);
  return packed;
}

std::filesystem::path corpus_folder() {
  const char* folder = std::getenv("MOTE_CORPUS");
  return folder != nullptr ? folder : "";
}

}  // namespace mote::test
