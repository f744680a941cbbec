// Memory that will be needed soon: the next page, and the records that this one will write.
//
// Each kernel takes a part in proportion to its work and prefetches it as it goes, so that memory
// is busy for the whole stream and not only in its first op. Parts are taken in address order,
// which lets the CPU's own prefetcher run ahead of them; a page's rows side by side would defeat
// it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "vm/src/base/prefetch.hpp"

namespace mote::vm {

class Lookahead {
 public:
  // `idle` is memory that is in the cache already, to hand out when there is no other.
  void clear(const void* idle) {
    idle_ = reinterpret_cast<std::uintptr_t>(idle);
    count_ = current_ = 0;
  }

  void add(const void* memory, std::size_t bytes) {
    const auto begin = reinterpret_cast<std::uintptr_t>(memory);
    if (bytes != 0 && count_ < ranges_.size()) {
      ranges_[count_++] = {begin, begin + bytes};
    }
  }

  // An address to prefetch `bytes` from. That may run past a range's end, which does no harm.
  std::uintptr_t take(std::size_t bytes) {
    if (current_ == count_) return idle_;
    Range& range = ranges_[current_];
    const std::uintptr_t begin = range.begin;
    range.begin += bytes;
    if (range.begin + bytes / 4 >= range.end) ++current_;
    return begin;
  }

 private:
  struct Range {
    std::uintptr_t begin;
    std::uintptr_t end;
  };
  std::array<Range, 4> ranges_{};
  std::uintptr_t idle_ = 0;
  std::uint32_t count_ = 0;
  std::uint32_t current_ = 0;
};

}  // namespace mote::vm
