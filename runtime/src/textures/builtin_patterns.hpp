// The built-in textures that are opaque and repeat, for pixel programs to read.
#pragma once

#include "runtime/src/textures/builtin_flipbooks.hpp"

namespace mote::textures {

glm::vec4 paint_noise(const Texel& texel);
glm::vec4 paint_cells(const Texel& texel);
glm::vec4 paint_hexes(const Texel& texel);
glm::vec4 paint_flow(const Texel& texel);
glm::vec4 paint_bumps(const Texel& texel);

}  // namespace mote::textures
