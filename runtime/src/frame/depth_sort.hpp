// A stable radix sort of keys.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "runtime/src/base/workers.hpp"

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

// Whether so many keys are worth sorting on several threads.
inline bool shares_sort(const Workers& workers, std::size_t count) {
  return workers.all().size() > 1 && count >= 65536;
}

void sort_by_key(const Workers& workers, const SortJob& job);

}  // namespace mote
