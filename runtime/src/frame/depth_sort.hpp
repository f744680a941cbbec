// A stable radix sort of keys, and the gather that follows it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "mote/records.hpp"
#include "runtime/src/workers.hpp"

namespace mote {

struct SortJob {
  std::span<const std::uint32_t> keys;  // each from `least` to `most`
  std::uint32_t least = 0;
  std::uint32_t most = 0;
  std::uint32_t* order = nullptr;  // gets the keys' indices, smallest key first
  std::uint32_t* spare = nullptr;  // scratch, as long as the keys
  // If set, `order` has this many indices already. Only those are sorted, and equal keys keep that
  // order rather than their own.
  std::optional<std::size_t> listed;

  [[nodiscard]] std::size_t count() const { return listed.value_or(keys.size()); }
};

void sort_by_key(const Workers& workers, const SortJob& job);

// Copies the records that `order` names to `out`, in sequence.
void gather_records(RecordKind kind, const std::byte* records, std::span<const std::uint32_t> order,
                    std::byte* out);

}  // namespace mote
