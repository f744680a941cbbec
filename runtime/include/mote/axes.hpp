// A game's axes and units, and a place in them.
#pragma once

#include <cstdint>

#include "mote/glm.hpp"

namespace mote {

// With NegativeY, Y points down the screen, as in most 2D games. Z then points away from the viewer
// in right-handed axes, and towards the viewer in left-handed ones.
enum class UpAxis : std::uint8_t { Y, Z, NegativeY };
enum class Handedness : std::uint8_t { Right, Left };

// A world takes and gives every position, direction and length in these. An effect looks the same
// in any of them: its up is the world's up, and its X the world's X. Params are the exception, and
// stay as their file writes them.
struct Axes {
  UpAxis up = UpAxis::Y;
  Handedness handedness = Handedness::Right;
  double units_per_meter = 1;

  // Turns a direction from right-handed axes with Y up into these. Its transpose turns it back.
  [[nodiscard]] glm::dmat3 from_y_up() const {
    const double side = handedness == Handedness::Right ? 1 : -1;
    if (up == UpAxis::Z) return {1, 0, 0, 0, 0, 1, 0, -side, 0};
    const double rise = up == UpAxis::Y ? 1 : -1;
    return {1, 0, 0, 0, rise, 0, 0, 0, rise * side};
  }
};

struct Transform {
  glm::dvec3 position{0};
  glm::quat rotation = glm::identity<glm::quat>();  // of any length but 0
};

}  // namespace mote
