// The part of a block that a range of the frame's records takes in.
#pragma once

#include <algorithm>

#include "mote/render_gl.hpp"

namespace mote::gl {

// `before` counts the records of earlier blocks, and is moved past this one. A block that reads
// what was drawn before it must be kept `whole`.
inline HeaderBlock part_of(HeaderBlock block, const RecordRange& range, bool whole,
                           std::uint64_t& before) {
  const std::uint64_t start = before;
  before += block.count;
  if (whole) {
    if (start < range.first || start >= range.end) block.count = 0;
    return block;
  }
  const std::uint64_t first = std::clamp(range.first, start, before);
  block.offset += static_cast<std::size_t>(first - start) * block.record_stride();
  block.count = static_cast<std::size_t>(std::clamp(range.end, first, before) - first);
  return block;
}

}  // namespace mote::gl
