// Copies sorted records from the scratch to their range of a frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "mote/isa.hpp"
#include "mote/records.hpp"

namespace mote {

struct Gather {
  std::size_t stride;  // bytes of a record
  const std::byte* records;
  std::span<const std::uint32_t> order;  // of those to copy
  std::byte* out;
};

// One that is `uncached` writes past the caches, and needs a `hwy::FlushStream` afterwards.
void gather_records(const Gather& gather, Isa isa, bool uncached);

}  // namespace mote
