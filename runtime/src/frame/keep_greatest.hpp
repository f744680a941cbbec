// Chooses what stays in a list that has run out of room.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>

namespace mote {

// Keeps the `most` entries that have the greatest keys, and of equals the earliest, in their order
// at the front of the list. It calls `drop(index)` or `move(index, place)` for each, and moves the
// keys itself. There must be more than `most`, and `spare` as long as `keys`.
template <class Move, class Drop>
void keep_greatest(std::span<std::uint32_t> keys, std::span<std::uint32_t> spare, std::size_t most,
                   Move move, Drop drop) {
  const auto end = std::ranges::copy(keys, spare.begin()).out;
  const auto first_dropped = spare.begin() + static_cast<std::ptrdiff_t>(most);
  std::nth_element(spare.begin(), first_dropped, end, std::greater<>());
  const std::uint32_t bar = *first_dropped;
  std::ptrdiff_t ties_to_keep = std::count(spare.begin(), first_dropped, bar);
  for (std::size_t index = 0, place = 0; index < keys.size(); ++index) {
    if (keys[index] > bar || (keys[index] == bar && ties_to_keep-- > 0)) {
      keys[place] = keys[index];
      move(index, place++);
    } else {
      drop(index);
    }
  }
}

}  // namespace mote
