// An emitter's particles, of one instance, that share a place and a clock.
#pragma once

#include "runtime/src/scenery/rooms.hpp"
#include "vm/src/base/bounds.hpp"
#include "vm/src/storage/pages.hpp"

namespace mote {

// An emitter has one, unless there are rooms. Its particles are in pages of its own, or if it is
// the emitter's first, they may be side by side in a page that it shares with other instances.
struct Cohort {
  vm::PageList pages;  // `live` counts them wherever they are
  vm::Block shared_page = vm::Block::None;
  vm::Bounds bounds;
  Place place;
  double time = 0;  // the instance's, up to which they have been advanced
  vm::Block next = vm::Block::None;
  std::uint16_t first_lane = 0;  // in the shared page
  std::uint8_t held_lanes = 0;   // its particles, and room for more
  bool awake = true;

  [[nodiscard]] bool shares() const { return shared_page != vm::Block::None; }
  [[nodiscard]] bool has_memory() const { return shares() || pages.first != vm::Block::None; }
};
static_assert(sizeof(Cohort) <= vm::grade_bytes(vm::Grade::Tiny));

}  // namespace mote
