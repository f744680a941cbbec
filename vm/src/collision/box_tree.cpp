#include "vm/src/collision/box_tree.hpp"

#include <bit>
#include <cmath>
#include <new>
#include <utility>

namespace mote::vm {

void NearItems::add(std::uint32_t item) {
  std::uint32_t* end = items_.data() + count_;
  std::uint32_t* place = std::lower_bound(items_.data(), end, item);
  if (place != end && *place == item) return;
  if (count_ == kMost) {
    whole_ = false;
    if (place == end--) return;
  } else {
    ++count_;
  }
  std::copy_backward(place, end, end + 1);
  *place = item;
}

BoxTree::BoxTree(std::uint32_t capacity, Region& storage)
    : entries_(storage.reserve<Entry>(capacity)),
      places_(storage.reserve<std::uint32_t>(capacity)),
      nodes_(storage.reserve<Box>(std::size_t{2} * leaves_for(capacity))) {}

std::uint32_t BoxTree::leaves_for(std::uint32_t count) {
  return std::bit_ceil(count / kLeafItems + (count % kLeafItems != 0 ? 1U : 0U));
}

void BoxTree::reset(std::uint32_t count) {
  count_ = count;
  leaves_ = leaves_for(count);
  debt_ = count;
  strays_ = 0;
  for (std::uint32_t item = 0; item < count; ++item) {
    new (&entries_[item]) Entry{.item = item};
    places_[item] = item;
  }
}

void BoxTree::set(std::uint32_t item, const Box& box) {
  Entry& entry = entries_[places_[item]];
  if (entry.box.low == box.low && entry.box.high == box.high) return;
  entry.box = box;
  if (!std::exchange(entry.strayed, true)) ++strays_;
  if (debt_ + strays_ >= count_) return;  // it is about to be built
  for (std::uint32_t node = leaves_ + places_[item] / kLeafItems; node != 0; node /= 2)
    measure(node);
}

void BoxTree::settle() {
  debt_ += strays_;
  if (debt_ < count_ || count_ == 0) return;
  debt_ = strays_ = 0;
  divide(0, leaves_);
  for (std::uint32_t place = 0; place < count_; ++place) {
    entries_[place].strayed = false;
    places_[entries_[place].item] = place;
  }
  for (std::uint32_t node = 2 * leaves_ - 1; node != 0; --node) measure(node);
}

void BoxTree::measure(std::uint32_t node) {
  Box box;
  if (node < leaves_) {
    box = nodes_[std::size_t{2} * node].with(nodes_[std::size_t{2} * node + 1]);
  } else {
    for (const Entry& entry : entries_of(node)) box = box.with(entry.box);
  }
  new (&nodes_[node]) Box(box);
}

void BoxTree::divide(std::uint32_t first_leaf, std::uint32_t leaves) {
  if (leaves == 1) return;
  const auto first = entries_.begin() + first_entry(first_leaf);
  const auto middle = entries_.begin() + first_entry(first_leaf + leaves / 2);
  const auto last = entries_.begin() + first_entry(first_leaf + leaves);
  Box centers;  // doubled
  for (auto entry = first; entry != last; ++entry) {
    const glm::dvec3 center = entry->box.low + entry->box.high;
    if (std::isfinite(center.x)) centers = centers.with({center, center});
  }
  const glm::dvec3 size = centers.high - centers.low;
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  // Endless boxes gather at one end, and empty ones at the other.
  std::ranges::nth_element(first, middle, last, {}, [&](const Entry& entry) {
    const double center = entry.box.low[axis] + entry.box.high[axis];
    return std::isnan(center) ? entry.box.low[axis] : center;
  });
  divide(first_leaf, leaves / 2);
  divide(first_leaf + leaves / 2, leaves / 2);
}

bool BoxTree::find_few(const Box& box, std::size_t most, NearItems& near,
                       std::uint64_t& tests) const {
  search(
      tests, [&](const Box& each) { return each.touches(box); },
      [&](std::uint32_t item) {
        near.add(item);
        return near.items().size() <= most;
      });
  return near.items().size() <= most;
}

void BoxTree::find(std::span<const Box> boxes, std::uint32_t lowest, NearItems& near,
                   std::uint64_t& tests) const {
  for (const Box& box : boxes) {
    search(
        tests, [&](const Box& each) { return each.touches(box); },
        [&](std::uint32_t item) {
          if (item >= lowest) near.add(item);
          return true;
        });
  }
}

}  // namespace mote::vm
