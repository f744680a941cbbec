// Parts of shaders.json, which docs/shaders.md describes. They say what <mote/shading.hpp> gives.
#pragma once

#include <nlohmann/json.hpp>

#include "mote/shading.hpp"

namespace mote::tools {

// The block's shaders: for its fewest textures, and for more if it can have more.
std::vector<shading::ShaderKey> shaders_for(const Frame& frame, const HeaderBlock& block);

// Which records the pair draws, and its vertex inputs.
nlohmann::ordered_json describe_shader(const shading::ShaderKey& key, const HeaderBlock& block);
// Its shaders, and the state of its calls in this view.
nlohmann::ordered_json describe_block(const shading::ViewPlan& view, const Frame& frame,
                                      const HeaderBlock& block);

}  // namespace mote::tools
