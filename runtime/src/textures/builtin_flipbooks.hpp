// The built-in textures that move.
#pragma once

#include <glm/vec4.hpp>

#include "runtime/src/textures/tiling_noise.hpp"

namespace mote::textures {

struct Noises {
  TilingNoise hills = TilingNoise::hills();
  TilingNoise billows = TilingNoise::billows();
};

// One texel to paint.
struct Texel {
  glm::vec2 point;  // from −1 to 1 across its tile, with Y up
  float phase;      // of its tile, from 0 for the first up to 1 after the last
  const Noises& noise;
};

// Each gives sRGB with straight alpha.

// A tongue of flame that stands on the bottom edge, in its own colours. It loops.
glm::vec4 paint_flame(const Texel& texel);
// A ball of fire that swells, cools to soot and thins away, in its own colours.
glm::vec4 paint_fireball(const Texel& texel);
// A white puff, lit from above, that rolls and thins away.
glm::vec4 paint_cloud(const Texel& texel);

}  // namespace mote::textures
