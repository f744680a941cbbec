// The parts of a loaded effect, as lists. Their names last until it is unloaded or reloaded.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "mote/world.hpp"

namespace mote::tools {

std::vector<EmitterInfo> emitters_of(const World& world, EffectId effect);
std::vector<ParamInfo> params_of(const World& world, EffectId effect);

// Where each texture that is neither built in nor packed is, by its name, for the effect that came
// from `file`.
using TextureFiles = std::map<std::string, std::filesystem::path>;
TextureFiles texture_files(const World& world, EffectId effect, const std::filesystem::path& file);

}  // namespace mote::tools
