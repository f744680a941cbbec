// Finds which of many boxes lie near something. The boxes may move, and are known by their numbers.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "vm/src/base/memory.hpp"
#include "vm/src/base/space.hpp"

namespace mote::vm {

// The lowest numbers that a search has found, in rising order and each once. Where two surfaces are
// touched at the same moment the first counts, so the order must not depend on the tree's shape.
class NearItems {
 public:
  static constexpr std::size_t kMost = 256;

  [[nodiscard]] std::span<const std::uint32_t> items() const { return {items_.data(), count_}; }
  // Whether no higher ones were left out.
  [[nodiscard]] bool whole() const { return whole_; }
  void add(std::uint32_t item);

 private:
  std::array<std::uint32_t, kMost> items_;
  std::size_t count_ = 0;
  bool whole_ = true;
};

// Any number of threads may search it while none changes it. Each search adds the number of boxes
// that it has looked at to `tests`.
class BoxTree {
 public:
  BoxTree() = default;
  // For up to `capacity` items. Its memory comes from `storage`, which may fail.
  BoxTree(std::uint32_t capacity, Region& storage);

  // Then it has `count` items, all with empty boxes.
  void reset(std::uint32_t count);
  // An empty box takes the item out of all searches.
  void set(std::uint32_t item, const Box& box);
  // Once a step, after those two and before any search.
  void settle();

  [[nodiscard]] std::uint32_t size() const { return count_; }
  [[nodiscard]] bool empty() const { return count_ == 0 || is_empty(nodes_[1]); }

  // Calls `visit` with each item whose box `accepts` takes, straight after that and in no set
  // order, until it returns false. `accepts` must also take any box that holds one that it takes.
  template <class Accepts, class Visit>
  void search(std::uint64_t& tests, Accepts accepts, Visit visit) const {
    if (count_ == 0) return;
    for (std::uint32_t node = 1; node != 0;) {
      ++tests;
      const bool enters = !is_empty(nodes_[node]) && accepts(nodes_[node]);
      if (enters && node < leaves_) {
        node *= 2;
        continue;
      }
      for (const Entry& entry : enters ? entries_of(node) : std::span<Entry>()) {
        ++tests;
        if (!is_empty(entry.box) && accepts(entry.box) && !visit(entry.item)) return;
      }
      while (node % 2 != 0) node /= 2;
      if (node != 0) ++node;
    }
  }

  // Fills `near` with the items that touch `box`, unless there are over `most`, and returns whether
  // it has.
  bool find_few(const Box& box, std::size_t most, NearItems& near, std::uint64_t& tests) const;

  // Calls `visit` with each item that touches any of `boxes`, once and in rising order.
  template <class Visit>
  void for_each_near(std::span<const Box> boxes, std::uint64_t& tests, Visit visit) const {
    for (std::uint32_t lowest = 0;;) {
      NearItems near;
      find(boxes, lowest, near, tests);
      for (const std::uint32_t item : near.items()) visit(item);
      if (near.whole()) return;
      lowest = near.items().back() + 1;
    }
  }

 private:
  struct Entry {
    Box box;
    std::uint32_t item = 0;
    bool strayed = false;  // it was set after the tree was built
  };

  static bool is_empty(const Box& box) { return !(box.low.x <= box.high.x); }

  // Where the entries of the leaf with this number, from 0, start.
  [[nodiscard]] std::uint32_t first_entry(std::uint32_t leaf) const {
    return std::min(leaf * kLeafItems, count_);
  }
  [[nodiscard]] std::span<Entry> entries_of(std::uint32_t node) const {
    const std::uint32_t first = first_entry(node - leaves_);
    return entries_.subspan(first, first_entry(node - leaves_ + 1) - first);
  }

  void find(std::span<const Box> boxes, std::uint32_t lowest, NearItems& near,
            std::uint64_t& tests) const;
  void divide(std::uint32_t first_leaf, std::uint32_t leaves);
  void measure(std::uint32_t node);

  static constexpr std::uint32_t kLeafItems = 4;
  static std::uint32_t leaves_for(std::uint32_t count);

  std::span<Entry> entries_;         // leaf by leaf
  std::span<std::uint32_t> places_;  // of each item among them
  std::span<Box> nodes_;  // the root is 1, the children of n are 2n and 2n + 1, and leaves are last
  std::uint32_t count_ = 0;
  std::uint32_t leaves_ = 0;
  // An item that has strayed may slow every search a little, and building costs a little for every
  // item. So the tree is built again when the strays of all its steps add up to its size.
  std::uint32_t strays_ = 0;
  std::uint64_t debt_ = 0;
};

}  // namespace mote::vm
