// Writes a few quads as segments of strips, so that they share the draw call of the strips that
// they lie among.
#pragma once

#include "runtime/src/frame/groups.hpp"

namespace mote {

inline constexpr std::uint64_t kMostAsStrips = 2048;

// One vertex more, since they start at a multiple of their stride.
constexpr SpareMemory memory_as_strips(std::uint64_t quads) {
  return {(4 * quads + 1) * sizeof(StripVertex), quads * sizeof(StripRecord)};
}

// The block that would draw both groups, if the quads would look the same in it and fit.
std::optional<HeaderBlock> block_as_strips(const Build& build, const Group& quads,
                                           const Group& strips);

// Writes their vertices, and gives the group that block.
void turn_into_strips(const Build& build, Group& quads, const HeaderBlock& block);

}  // namespace mote
