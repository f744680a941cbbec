// Writes a band whose order shows, from far to near, in as few draw calls as that allows.
#pragma once

#include "runtime/src/frame/record_writer.hpp"

namespace mote {

// The groups have been filled and sorted.
void write_by_depth(const Build& build, std::span<DrawItem> items, const Groups& groups,
                    std::span<const std::uint32_t> fill_order, RecordWriter& records);

}  // namespace mote
