// The parts of a loaded effect, as lists. Their names last until it is unloaded or reloaded.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "mote/world.hpp"

namespace mote::tools {

std::vector<EmitterInfo> emitters_of(const World& world, EffectId effect);
std::vector<ParamInfo> params_of(const World& world, EffectId effect);
std::set<std::string_view> textures_of(const World& world, EffectId effect);

struct Assignment {
  std::string name;
  std::vector<float> value;  // a float for each of the Param's components
};

// The NAME=VALUE of --set. Throws BadUsage or BadInput.
Assignment parse_assignment(const std::string& text, std::span<const ParamInfo> params);

}  // namespace mote::tools
