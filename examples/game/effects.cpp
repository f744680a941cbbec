#include "effects.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <mote/compiler.hpp>
#include <stdexcept>

namespace game {
namespace {

std::filesystem::file_time_type written(const std::filesystem::path& path) {
  std::error_code missing;  // as it may be in the middle of a save
  return std::filesystem::last_write_time(path, missing);
}

}  // namespace

mote::EffectId Effects::get(const std::string& name) {
  Entry& entry = entries_[name];
  if (!entry.id) compile(name, entry);
  if (!entry.id) throw std::runtime_error("cannot load " + (folder_ / name).string() + ".xml");
  return entry.id;
}

void Effects::reload_changed() {
  for (auto& [name, entry] : entries_) {
    const auto changed = [](const auto& file) { return written(file.first) != file.second; };
    if (std::ranges::any_of(entry.files, changed)) compile(name, entry);
  }
}

void Effects::compile(const std::string& name, Entry& entry) {
  const std::filesystem::path path = folder_ / (name + ".xml");
  entry.files = {{path, written(path)}};
  std::ifstream file(path, std::ios::binary);
  const mote::Compilation result =
      mote::compile(std::string(std::istreambuf_iterator<char>(file), {}), path);
  for (const std::filesystem::path& dependency : result.dependencies)
    entry.files[dependency] = written(dependency);
  for (const mote::Diagnostic& diagnostic : result.diagnostics)
    std::cerr << mote::format_diagnostic(diagnostic);
  if (!result.ok()) return;

  // The world's log reports a failure of either.
  if (entry.id) {
    world_.reload(entry.id, result.bytecode);
  } else {
    entry.id = *world_.load(result.bytecode);
  }
}

}  // namespace game
