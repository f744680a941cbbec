// Sorts the particles of a page that has just been updated into those that stay in their segment's
// place, those that leave for another, which are logged, and those in no room, which die.
#pragma once

#include "runtime/src/scenery/rooms.hpp"
#include "vm/src/machine.hpp"

namespace mote {

// A logged migrant is its page's bounds, then its channels.
inline constexpr std::size_t kBoundsFloats = 7;
static_assert(sizeof(vm::Bounds) == kBoundsFloats * sizeof(float));

struct Border {
  const Rooms* rooms = nullptr;
  Place place;

  // For vm::Surroundings, with a Border as its user.
  static std::uint32_t inspect(void* border, vm::Machine& machine, const vm::Bounds& page);
};

}  // namespace mote
