// Chooses a camera that shows an effect.
#pragma once

#include <optional>

#include "mote/world.hpp"

namespace mote::tools {

struct Viewpoint {
  std::optional<glm::dvec3> eye;
  std::optional<glm::dvec3> look;
  Camera::Lens lens;  // its near and far planes are chosen to suit
};

// Fills in what `viewpoint` leaves open: it looks at the middle of what would be drawn, from +Z and
// a little above, and from just far enough to see it all.
Camera frame_particles(World& world, const Viewpoint& viewpoint);

// The sun's view of all that would be drawn.
Camera frame_from_sun(World& world, const glm::vec3& direction);

}  // namespace mote::tools
