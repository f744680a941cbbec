// How a stream finds the particles that its own follow.
#pragma once

#include "vm/src/storage/pages.hpp"

namespace mote::vm {

// One instance's particles of one emitter, in order of birth. They have taken the current step.
struct ParentPages {
  const Pools* pools = nullptr;
  Block first = Block::None;  // of pages of their own
  Rows shared;                // or else, from the first of them on
  std::uint32_t count = 0;
};

// A vector's worth of parents that lie side by side, and the lanes whose parents are among them.
struct ParentWindow {
  const float* first;    // in their first row
  std::uint16_t stride;  // floats from one row to the next
  std::uint16_t vector;  // the first lane of the vector that has those lanes
  std::uint16_t lanes;   // a bit for each
};

// What FindParent leaves for ParentValue. Each lane is in one window at most, and so a channel is
// fetched by a load and a shuffle for each window, with no gather.
struct FoundParents {
  static constexpr std::size_t kLanes = kMaxPageLanes + 3 * std::size_t{kRowAlign};

  alignas(
      kCacheLine) std::array<std::int32_t, kLanes> places;  // of each lane's parent in its window
  std::array<ParentWindow, kLanes> windows;                 // in order of `vector`
  std::size_t count = 0;
};

}  // namespace mote::vm
