// What fading, fog and exposure must do under a pair of blend factors.
#pragma once

#include "mote/frame.hpp"

namespace mote::shading {

// The numbers of these two are the shaders'.

enum class Fading : std::uint8_t {
  ByAlpha,  // the alpha goes to its neutral value
  ByBoth,   // so does the colour
  ByDither  // no fragment leaves the target as it is
};

enum class Fogging : std::uint8_t {
  FadesOut,
  Mixes,        // its colour goes to the fog's
  MixesByAlpha  // to the fog's times its alpha
};

struct BlendTraits {
  Fading fading = Fading::ByDither;
  // A fragment of these has no effect.
  float neutral_color = 0;
  float neutral_alpha = 0;
  Fogging fogging = Fogging::Mixes;
};

BlendTraits traits_of(const BlendFunction& blend);

// Whether its colours are light, rather than factors on the scene.
bool gives_light(const HeaderBlock& block);

}  // namespace mote::shading
