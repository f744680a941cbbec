// Picks the tile that a particle shows.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// A drawing op as one variant sees it. Without variants both are the op.
struct Style {
  const Node& drawer;
  const Node& variant;

  [[nodiscard]] const Node& source(std::string_view attribute) const {
    return variant.has(attribute) ? variant : drawer;
  }
};

// The tile, the next one, and the fade between them. A fault is reported.
Values lower_flipbook(ParticleEnvironment& environment, const Style& style, std::uint32_t tiles);

}  // namespace mote::compiler
