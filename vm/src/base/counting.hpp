// Counts of particles saturate rather than wrap, so that a rate of 1e30 is merely a lot.
#pragma once

#include <cstdint>
#include <limits>

#include "mote/particle.hpp"

namespace mote::vm {

inline constexpr std::uint64_t kCountLimit = std::numeric_limits<std::uint64_t>::max();

constexpr void add_saturating(std::uint64_t& total, std::uint64_t more) {
  total = more > kCountLimit - total ? kCountLimit : total + more;
}

constexpr void count_dropped(ParticleCounts& counts, DropCause cause, std::uint64_t births) {
  add_saturating(counts.dropped, births);
  add_saturating(counts.by_cause[static_cast<std::size_t>(cause)], births);
}

constexpr void count_deaths(ParticleCounts& counts, std::uint64_t deaths) {
  counts.live -= deaths;
  counts.died += deaths;
}

constexpr void count_evicted(ParticleCounts& counts, DropCause cause, std::uint64_t particles) {
  count_deaths(counts, particles);
  counts.evicted += particles;
  add_saturating(counts.by_cause[static_cast<std::size_t>(cause)], particles);
}

// std::floor is a call to a library where the build cannot assume the instruction.
constexpr double floor_of(double number) {
  if (!(number > -0x1p52 && number < 0x1p52)) return number;
  const auto whole = static_cast<double>(static_cast<std::int64_t>(number));
  return whole > number ? whole - 1 : whole;
}

// Rounds down. NaN and negative amounts count as 0.
constexpr std::uint64_t to_count(double amount) {
  if (!(amount > 0)) return 0;
  return amount < 0x1p64 ? static_cast<std::uint64_t>(amount) : kCountLimit;
}

}  // namespace mote::vm
