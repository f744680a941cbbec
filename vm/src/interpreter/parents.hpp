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

// What FindParent leaves for ParentValue. A window is a vector's worth of parents that lie side by
// side, and serves the lanes of one vector whose parents are among them. So a channel is fetched by
// a load and a shuffle for each window, with no gather.
struct FoundParents {
  struct Window {
    const float* first;    // in their first row
    std::uint32_t stride;  // floats from one row to the next
    std::uint32_t vector;  // its first lane
  };
  // Each serves a lane at least.
  static constexpr std::size_t kMost = kMaxPageLanes + 3 * std::size_t{kRowAlign};

  // A vector for each window: where in it each lane's parent is, or −1.
  alignas(kCacheLine) std::array<std::int32_t, kMost * kRowAlign> places;
  alignas(kCacheLine) std::array<float, kMost> row;  // scratch
  std::array<Window, kMost> windows;
  std::size_t count = 0;
};

}  // namespace mote::vm
