// Sorts the particles that have just been updated into those that stay in their cohort's place,
// those that leave for another, which are logged, and those in no room, which die.
#pragma once

#include "runtime/src/scenery/rooms.hpp"
#include "vm/src/interpreter/machine.hpp"

namespace mote {

// A logged migrant is the bounds of its part of a page, then its channels.
inline constexpr std::size_t kBoundsFloats = 7;
static_assert(sizeof(vm::Bounds) == kBoundsFloats * sizeof(float));

// For vm::Surroundings, with the Rooms as its user. A member's `place` has the bits of a Place.
void inspect_border(const void* all_rooms, vm::Machine& machine, const vm::Member& member,
                    const vm::Bounds& page);

}  // namespace mote
