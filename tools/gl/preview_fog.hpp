// The fog of --fog, which the particles and the backdrop share.
#pragma once

#include <string>

#include "mote/render_gl.hpp"

namespace mote::tools {

// Its colour is sRGB, and is `background` unless it states one. Empty text gives none. Throws
// BadUsage.
Fog parse_fog(const std::string& text, const glm::vec3& background);

}  // namespace mote::tools
