#include "runtime/src/frame/interleaving.hpp"

#include <algorithm>
#include <utility>

namespace mote {
namespace {

constexpr std::uint64_t kLast = ~std::uint64_t{0};

std::uint64_t priority(const Sequence& sequence, std::uint32_t index) {
  return std::uint64_t{sequence.keys[index]} << 32 |
         (sequence.ranks == nullptr ? index : sequence.ranks[index]);
}

}  // namespace

Interleaving::Interleaving(std::span<const Sequence> sequences, std::size_t most_stretches)
    : sequences_(sequences), most_stretches_(most_stretches) {}

Interleaving::Stretch Interleaving::next() {
  std::size_t chosen = 0;
  std::uint64_t first = kLast;
  std::uint64_t second = kLast;
  for (std::size_t i = 0; i < sequences_.size(); ++i) {
    if (taken_[i] == sequences_[i].order.size()) continue;
    std::uint64_t head = priority(sequences_[i], sequences_[i].order[taken_[i]]);
    if (head < first) {
      std::swap(head, first);
      chosen = i;
    }
    second = std::min(second, head);
  }
  if (first == kLast) return {};

  const Sequence& sequence = sequences_[chosen];
  const std::span<const std::uint32_t> rest = sequence.order.subspan(taken_[chosen]);
  const auto end = std::partition_point(rest.begin(), rest.end(), [&](std::uint32_t index) {
    // A rank is seldom needed, and far from the cache.
    const std::uint32_t key = sequence.keys[index];
    return key != second >> 32 ? key < second >> 32 : priority(sequence, index) <= second;
  });
  const std::size_t least =
      most_stretches_ == 0 ? 1 : (sequence.order.size() - 1) / most_stretches_ + 1;
  const std::size_t count =
      std::min(std::max(static_cast<std::size_t>(end - rest.begin()), least), rest.size());
  taken_[chosen] += count;
  return {chosen, rest.first(count)};
}

}  // namespace mote
