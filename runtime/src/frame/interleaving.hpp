// Merges sequences that are each sorted by depth into one order, a stretch at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace mote {

inline constexpr std::size_t kMaxSequences = 33;

struct Sequence {
  const std::uint32_t* keys = nullptr;
  std::span<const std::uint32_t> order;  // indices of `keys`
  // Of equal keys in two sequences, the lower rank goes first. With null, each item's index is its
  // rank.
  const std::uint32_t* ranks = nullptr;
};

class Interleaving {
 public:
  // With `most_stretches` no sequence is cut into more than that many, and the order is then only
  // roughly by depth.
  explicit Interleaving(std::span<const Sequence> sequences, std::size_t most_stretches = 0);

  struct Stretch {
    std::size_t sequence;
    std::span<const std::uint32_t> order;  // empty at the end
  };
  Stretch next();

 private:
  std::span<const Sequence> sequences_;
  std::size_t most_stretches_;
  std::array<std::size_t, kMaxSequences> taken_{};
};

}  // namespace mote
