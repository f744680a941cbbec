// Turns Torque, OGRE, Particle Designer and Effekseer effects into Mote XML.
//
// Each format's reader, in its own folder, builds a Draft of each effect. The Session writes a
// draft as XML, has it checked, and hands it over with its textures.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mote/compiler.hpp"

namespace mote::importer {

struct Input {
  std::filesystem::path path;  // textures and materials are looked for around it
  std::string bytes;
  bool may_be_anything = false;  // it was found in a folder, so another format is no error
};

struct Options {
  std::filesystem::path folder;  // of the output; it is only read, to see which names are taken
  std::vector<std::filesystem::path> asset_folders;  // searched before any other
  std::optional<double> scale;  // metres for each unit of the source; each format has a default
  bool flip_y = false;          // of Particle Designer effects
  bool force = false;           // replaces files that are in `folder`, but none that is read
};

// What the importers ask of their caller.
struct Host {
  // The compiler's diagnostics for an effect that is about to be written to this path. After an
  // error it is not written, and each warning becomes one of the import.
  std::function<std::vector<Diagnostic>(std::string_view xml, const std::filesystem::path&)> check;
  std::function<void(const Diagnostic&)> report;
  // Writes a file of `Options::folder`. If it throws std::runtime_error, that effect has failed.
  std::function<void(const std::filesystem::path&, std::string_view bytes)> write;
  // Is told of each texture, material or other file that is read besides the inputs.
  std::function<void(const std::filesystem::path&)> on_read = [](const std::filesystem::path&) {};
};

struct Summary {
  std::vector<std::filesystem::path> imported;  // the XML files
  std::size_t failed = 0;                       // effects, and files that could not be understood
  std::size_t warnings = 0;
};

Summary import_effects(std::span<const Input> inputs, const Options& options, const Host& host);

// Whether a file in a folder of inputs is worth reading.
bool has_effect_extension(const std::filesystem::path& path);

}  // namespace mote::importer
