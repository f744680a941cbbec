#include "runtime/src/frame/interleaving.hpp"

#include <algorithm>
#include <utility>

namespace mote {

// Most stretches are short, so the search widens from the start.
std::span<const std::uint32_t> Sequence::take_before(Turn limit) {
  if (limit == kNoTurn) return std::exchange(order, {});
  const auto is_due = [&](std::uint32_t index) {
    // A rank is seldom needed, and far from the cache.
    const std::uint32_t key = keys[index];
    return key != limit >> 32 ? key < limit >> 32 : turn(index) < limit;
  };
  std::size_t known = 0;
  std::size_t reach = 1;
  for (; reach <= order.size() - known && is_due(order[known + reach - 1]); reach *= 8)
    known += reach;
  const std::span<const std::uint32_t> doubtful =
      order.subspan(known, std::min(reach - 1, order.size() - known));
  known +=
      static_cast<std::size_t>(std::ranges::partition_point(doubtful, is_due) - doubtful.begin());
  return std::exchange(order, order.subspan(known)).first(known);
}

Stretch take_stretch(std::span<Sequence> sequences) {
  std::size_t chosen = 0;
  Turn first = kNoTurn;
  Turn second = kNoTurn;
  for (std::size_t i = 0; i < sequences.size(); ++i) {
    Turn head = sequences[i].next_turn();
    if (head < first) {
      std::swap(head, first);
      chosen = i;
    }
    second = std::min(second, head);
  }
  return {chosen, sequences[chosen].take_before(second)};
}

}  // namespace mote
