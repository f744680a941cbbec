// Counts of particles saturate rather than wrap, so that a rate of 1e30 is merely a lot.
#pragma once

#include <cstdint>
#include <limits>

namespace mote::vm {

inline constexpr std::uint64_t kCountLimit = std::numeric_limits<std::uint64_t>::max();

constexpr void add_saturating(std::uint64_t& total, std::uint64_t more) {
  total = more > kCountLimit - total ? kCountLimit : total + more;
}

// Rounds down. NaN and negative amounts count as 0.
constexpr std::uint64_t to_count(double amount) {
  if (!(amount > 0)) return 0;
  return amount < 0x1p64 ? static_cast<std::uint64_t>(amount) : kCountLimit;
}

}  // namespace mote::vm
