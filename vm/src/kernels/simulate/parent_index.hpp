// Searches one instance's parents by their links.
#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <bit>

#include "vm/src/interpreter/parents.hpp"

namespace mote::vm {

// A key counts births from the oldest parent's, so keys rise from lane to lane and page to page.
// Where they do not, as in a damaged snapshot, a search misses but stays within the pages.
class ParentIndex {
 public:
  // Parents that lie side by side.
  struct Stretch {
    Rows rows;
    std::uint32_t count = 0;
    std::uint32_t first_key = 1;
    std::uint32_t last_key = 0;

    [[nodiscard]] bool spans(std::uint32_t key) const {
      return first_key <= key && key <= last_key;
    }
    [[nodiscard]] bool has_gaps() const { return last_key - first_key != count - 1; }
  };

  // There must be some parents. `channel` holds their links.
  ParentIndex(const ParentPages& parents, std::size_t channel)
      : pools_(*parents.pools), channel_(channel) {
    const Page* const first = occupied(parents.first);
    oldest_ = link_at(first != nullptr ? page_rows(pools_, *first) : parents.shared, 0);
    page_ = last_ =
        first != nullptr ? list_pages(*first) : stretch_of(parents.shared, parents.count);
  }

  // The bits of its link.
  [[nodiscard]] std::uint32_t oldest() const { return oldest_; }
  [[nodiscard]] std::uint32_t newest_key() const { return last_.last_key; }
  [[nodiscard]] std::uint32_t key_of(float link) const {
    return (std::bit_cast<std::uint32_t>(link) - oldest_) % kLinkPeriod;
  }

  // Up to `width` parents, with the first whose key is not below `key` among them. As many floats
  // of each of their rows can be read.
  HWY_INLINE Stretch window(std::uint32_t key, std::uint32_t width) {
    if (!page_.spans(key)) page_ = listed_ > 1 ? page_with(key) : last_;
    if (page_.count <= width) return page_;
    // It is no further on than if none had died, and no further back than if all those came first.
    const std::uint32_t ahead = key - std::min(key, page_.first_key);
    std::uint32_t first = std::min(ahead, page_.count - width);
    if (!page_.has_gaps())
      return {page_.rows.from(first), width, page_.first_key + first,
              page_.first_key + first + width - 1};
    const std::uint32_t dead = page_.last_key - page_.first_key - (page_.count - 1);
    std::uint32_t left = std::min(first, dead - std::min(dead, ahead - first));
    for (first -= left; left != 0; left /= 2) {
      const std::uint32_t half = (left + 1) / 2;
      first += key_at(page_.rows, first + half - 1) < key ? half : 0;
    }
    return stretch_of(page_.rows.from(first), width);
  }

 private:
  [[nodiscard]] std::uint32_t link_at(Rows rows, std::size_t lane) const {
    return std::bit_cast<std::uint32_t>(rows.row(channel_)[lane]);
  }
  [[nodiscard]] std::uint32_t key_at(Rows rows, std::size_t lane) const {
    return key_of(rows.row(channel_)[lane]);
  }
  [[nodiscard]] Stretch stretch_of(Rows rows, std::uint32_t count) const {
    return {rows, count, key_at(rows, 0), key_at(rows, count - 1)};
  }
  [[nodiscard]] Stretch stretch_of(const Page& page) const {
    return stretch_of(page_rows(pools_, page), page.count);
  }

  // The first from this one on that has particles.
  [[nodiscard]] const Page* occupied(Block block) const {
    for (; block != Block::None; block = pools_.get<Page>(block)->next) {
      if (pools_.get<Page>(block)->count != 0) return pools_.get<Page>(block);
    }
    return nullptr;
  }

  // Returns the last.
  Stretch list_pages(const Page& first) {
    const Page* last = &first;
    std::size_t passed = 0;
    std::size_t spacing = 1;
    for (const Page* page = last; page != nullptr; page = occupied(page->next)) {
      last = page;
      if (passed++ % spacing != 0) continue;
      if (listed_ == pages_.size()) {
        for (listed_ = 0; listed_ < pages_.size() / 2; ++listed_)
          pages_[listed_] = pages_[2 * listed_];
        spacing *= 2;
      }
      pages_[listed_++] = page;
    }
    return stretch_of(*last);
  }

  // The first that has a key which is not below `key`.
  [[nodiscard]] Stretch page_with(std::uint32_t key) const {
    const auto* const later = std::partition_point(
        pages_.data() + 1, pages_.data() + listed_,
        [&](const Page* page) { return key_at(page_rows(pools_, *page), 0) <= key; });
    for (const Page* page = later[-1]; page != nullptr; page = occupied(page->next)) {
      if (const Stretch stretch = stretch_of(*page); stretch.last_key >= key) return stretch;
    }
    return last_;
  }

  const Pools& pools_;
  std::size_t channel_;
  Stretch last_;
  Stretch page_;                        // that was searched last
  std::array<const Page*, 256> pages_;  // all of them, or evenly spaced ones
  std::size_t listed_ = 0;
  std::uint32_t oldest_ = 0;
};

}  // namespace mote::vm
