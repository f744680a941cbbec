// Sets of a page's lanes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "vm/src/program/footprint.hpp"

namespace mote::vm {

// One bit for each lane of a page, and then zeros, so that a word can be read from any lane on.
using LaneMask = std::array<std::uint16_t, kMaxPageLanes / kRowAlign + 8>;

// At least 56 bits, from this lane's on.
inline std::uint64_t lanes_from(const LaneMask& mask, std::size_t lane) {
  std::uint64_t word = 0;
  std::memcpy(&word, reinterpret_cast<const std::byte*>(mask.data()) + lane / 8, sizeof word);
  return word >> lane % 8;
}

inline std::uint32_t count_lanes(const LaneMask& mask, std::uint32_t first, std::uint32_t count) {
  constexpr std::uint32_t kAtOnce = 56;
  std::uint32_t set = 0;
  for (std::uint32_t done = 0; done < count; done += kAtOnce) {
    // std::popcount is a call to a library where the build cannot assume the instruction.
    std::uint64_t word = lanes_from(mask, first + done) << (64 - std::min(count - done, kAtOnce));
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    set += static_cast<std::uint32_t>(
        ((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
  }
  return set;
}

inline bool has_lane(const LaneMask& mask, std::uint32_t lane) {
  return (mask[lane / kRowAlign] >> lane % kRowAlign & 1) != 0;
}

inline void add_lane(LaneMask& mask, std::uint32_t lane) {
  mask[lane / kRowAlign] |= static_cast<std::uint16_t>(1U << lane % kRowAlign);
}

inline void add_lanes(LaneMask& mask, std::uint32_t first, std::uint32_t count) {
  for (std::uint32_t lane = first, end = first + count; lane < end;) {
    const std::uint32_t more = std::min(end - lane, kRowAlign - lane % kRowAlign);
    mask[lane / kRowAlign] |= static_cast<std::uint16_t>(((1U << more) - 1) << lane % kRowAlign);
    lane += more;
  }
}

}  // namespace mote::vm
