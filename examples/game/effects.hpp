// Loads effects from their XML, and reloads each when it or anything that it includes is saved.
// A shipped game would load .mote files instead, and leave out the compiler.
#pragma once

#include <filesystem>
#include <map>
#include <mote/world.hpp>
#include <string>

namespace game {

class Effects {
 public:
  Effects(mote::World& world, std::filesystem::path folder)
      : world_(world), folder_(std::move(folder)) {}

  // Loads NAME.xml the first time. Throws if that fails.
  mote::EffectId get(const std::string& name);
  // An effect that no longer compiles prints its errors and plays on as it was.
  void reload_changed();

 private:
  struct Entry {
    mote::EffectId id;
    std::map<std::filesystem::path, std::filesystem::file_time_type> files;
  };
  void compile(const std::string& name, Entry& entry);

  mote::World& world_;
  std::filesystem::path folder_;
  std::map<std::string, Entry> entries_;
};

}  // namespace game
