// Merges sequences that are each sorted by depth into one order, a stretch at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace mote {

// When a record is due: its depth key, and below that its item's place in the order of play.
using Turn = std::uint64_t;
inline constexpr Turn kNoTurn = ~Turn{0};

constexpr Turn turn_of(std::uint32_t key, std::uint32_t rank) { return Turn{key} << 32 | rank; }

struct Sequence {
  const std::uint32_t* keys = nullptr;
  std::span<const std::uint32_t> order;  // indices of `keys` that have yet to be taken
  const std::uint32_t* ranks = nullptr;  // with null, each one's index is its rank

  [[nodiscard]] Turn turn(std::uint32_t index) const {
    return turn_of(keys[index], ranks == nullptr ? index : ranks[index]);
  }
  [[nodiscard]] Turn next_turn() const { return order.empty() ? kNoTurn : turn(order[0]); }
  // Removes those that are due before `limit`, and returns them.
  std::span<const std::uint32_t> take_before(Turn limit);
};

struct Stretch {
  std::size_t sequence = 0;
  std::span<const std::uint32_t> order;  // empty at the end
};

// Takes the next from one of them. No two may have an item in common.
Stretch take_stretch(std::span<Sequence> sequences);

}  // namespace mote
