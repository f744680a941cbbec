// Searches one instance's parents by their links.
#pragma once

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
  };

  // There must be some parents. `channel` holds their links.
  ParentIndex(const ParentPages& parents, std::size_t channel)
      : pools_(*parents.pools), channel_(channel), last_{parents.shared, parents.count} {
    std::size_t passed = 0;
    std::size_t spacing = 1;
    for (const Page* page = occupied(parents.first); page != nullptr; page = occupied(page->next)) {
      last_ = stretch_of(*page);
      if (passed++ % spacing != 0) continue;
      if (listed_ == pages_.size()) {
        for (listed_ = 0; listed_ < pages_.size() / 2; ++listed_)
          pages_[listed_] = pages_[2 * listed_];
        spacing *= 2;
      }
      pages_[listed_++] = page;
    }
    oldest_ = link_at(listed_ != 0 ? stretch_of(*pages_[0]) : last_, 0);
  }

  // The bits of its link.
  [[nodiscard]] std::uint32_t oldest() const { return oldest_; }
  [[nodiscard]] std::uint32_t newest_key() const { return key_at(last_, last_.count - 1); }
  [[nodiscard]] std::uint32_t key_at(const Stretch& stretch, std::size_t lane) const {
    return (link_at(stretch, lane) - oldest_) % kLinkPeriod;
  }

  // Up to `width` parents, with the first whose key is not below `key` among them. As many floats
  // of each of their rows can be read.
  [[nodiscard]] Stretch window(std::uint32_t key, std::uint32_t width) const {
    const Stretch page = listed_ > 1 ? page_with(key) : last_;
    if (page.count <= width) return page;
    // It is no further on than if none had died.
    std::uint32_t first = 0;
    std::uint32_t left = std::min(page.count - 1, key - std::min(key, key_at(page, 0)));
    if (key_at(page, left) == key) first = std::exchange(left, 0);
    while (left != 0) {
      const std::uint32_t half = (left + 1) / 2;
      first += key_at(page, first + half - 1) < key ? half : 0;
      left = left / 2;
    }
    first = std::min(first, page.count - width);
    return {page.rows.from(first), width};
  }

 private:
  [[nodiscard]] Stretch stretch_of(const Page& page) const {
    return {page_rows(pools_, page), page.count};
  }
  [[nodiscard]] std::uint32_t link_at(const Stretch& stretch, std::size_t lane) const {
    return std::bit_cast<std::uint32_t>(stretch.rows.row(channel_)[lane]);
  }

  // The first from this one on that has particles.
  [[nodiscard]] const Page* occupied(Block block) const {
    for (; block != Block::None; block = pools_.get<Page>(block)->next) {
      if (pools_.get<Page>(block)->count != 0) return pools_.get<Page>(block);
    }
    return nullptr;
  }

  // The first that has a key which is not below `key`.
  [[nodiscard]] Stretch page_with(std::uint32_t key) const {
    const auto* const later =
        std::partition_point(pages_.data() + 1, pages_.data() + listed_,
                             [&](const Page* page) { return key_at(stretch_of(*page), 0) <= key; });
    for (const Page* page = later[-1]; page != nullptr; page = occupied(page->next)) {
      if (key_at(stretch_of(*page), page->count - 1) >= key) return stretch_of(*page);
    }
    return last_;
  }

  const Pools& pools_;
  std::size_t channel_;
  Stretch last_;
  std::array<const Page*, 256> pages_;  // all of them, or evenly spaced ones
  std::size_t listed_ = 0;
  std::uint32_t oldest_ = 0;
};

}  // namespace mote::vm
