// What becomes of the items that a frame has no room for. The farthest go first.
#pragma once

#include "runtime/src/frame/writer.hpp"

namespace mote {

// Their indices. It overwrites the arrays of depths, and the spare.
std::span<const std::uint32_t> nearest_first(const Workers& workers, const ItemArrays& arrays,
                                             std::span<const DrawItem> items);

// These take the first `count` of the arena's items.

// Grows the list to hold them, or else leaves out the farthest. Returns how many are left.
std::size_t fit_items(FrameWriter& writer, std::size_t count);

// Lists their materials anew, and leaves out those whose own do not fit. Returns how many are left.
// No plan may have `build` yet.
std::size_t fit_materials(const Workers& workers, FrameWriter& writer, std::size_t count,
                          std::uint64_t build, const ShownTints& tints);

}  // namespace mote
