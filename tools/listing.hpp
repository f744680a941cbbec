// The parts of a loaded effect, as lists. Their names last until it is unloaded or reloaded.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "mote/world.hpp"

namespace mote::tools {

std::vector<EmitterInfo> emitters_of(const World& world, EffectId effect);
std::vector<ParamInfo> params_of(const World& world, EffectId effect);
std::set<std::string_view> textures_of(const World& world, EffectId effect);

// Where the texture of this name is, for the effect in `file`. The name is UTF-8.
inline std::filesystem::path texture_path(const std::filesystem::path& file,
                                          std::string_view name) {
  return file.parent_path() / std::u8string(name.begin(), name.end());
}

struct Assignment {
  std::string name;
  std::vector<float> value;  // a float for each of the Param's components
};

// The NAME=VALUE of --set. Throws BadUsage or BadInput.
Assignment parse_assignment(const std::string& text, std::span<const ParamInfo> params);

}  // namespace mote::tools
