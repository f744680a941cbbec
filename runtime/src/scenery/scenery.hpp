// What the game has told a world of its surroundings.
#pragma once

#include "mote/settings.hpp"
#include "runtime/src/scenery/colliders.hpp"
#include "runtime/src/scenery/views.hpp"
#include "runtime/src/scenery/winds.hpp"

namespace mote {

struct Scenery {
  explicit Scenery(const WorldSettings& settings)
      : coordinates(settings.axes),
        colliders(settings.max_colliders, coordinates, settings.allocator) {}

  Coordinates coordinates;
  Colliders colliders;
  Rooms rooms;
  Views views;
  Winds winds;
};

}  // namespace mote
