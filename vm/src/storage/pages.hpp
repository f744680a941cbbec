// An instance's own particle storage: lists of structure-of-arrays pages, oldest particles first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "vm/src/storage/pools.hpp"

namespace mote::vm {

// Rows of floats at a fixed distance: a page's channels, or the interpreter's scratch. Each starts
// on a cache line, but for those of a shared page.
struct Rows {
  float* first = nullptr;
  std::uint32_t stride = 0;  // floats from one row to the next

  [[nodiscard]] float* row(std::size_t index) const { return first + index * stride; }
  [[nodiscard]] Rows from(std::size_t lane) const { return {first + lane, stride}; }
};

// A page's header. It has a Tiny block to itself, so that particles fill theirs.
struct Page {
  Block data = Block::None;  // one row of `capacity` floats for each channel
  Block previous = Block::None;
  Block next = Block::None;
  std::uint32_t count = 0;
  std::uint32_t capacity = 0;
};
static_assert(sizeof(Page) <= grade_bytes(Grade::Tiny));

inline Rows page_rows(const Pools& pools, const Page& page) {
  return {pools.get<float>(page.data), page.capacity};
}

struct PageList {
  Block first = Block::None;
  Block last = Block::None;
  std::uint32_t live = 0;
};

// Room for new particles: the rest of `first_page`, then the empty pages after it.
struct Grant {
  Block first_page = Block::None;
  std::uint64_t count = 0;
};

// Makes room at the end of `list` for up to `wanted` particles. A list of one small page moves up a
// grade; where no large block is free, smaller pages stand in.
Grant grant(Pools& pools, PageList& list, std::uint32_t channels, std::uint64_t wanted);

// Kernels compute the unused lanes of a row's last vector too, and stale bytes there could be
// denormals, which are slow.
Block allocate_zeroed(Pools& pools, std::uint32_t bytes);

// Leaves its memory, and its share of `live`, to the caller.
void unlink_page(const Pools& pools, PageList& list, Block header);

void release_pages(Pools& pools, PageList& list);

// Moves all of `later` to the end of `list`.
void splice_pages(const Pools& pools, PageList& list, PageList& later);
// Takes up to `pages` off the end of `list`. It must take at least one.
PageList cut_newest(const Pools& pools, PageList& list, std::uint64_t pages);
// False if there is no memory for it.
bool append_particle(Pools& pools, PageList& list, std::span<const float> channels);
// `count` is at most the first page's.
void remove_oldest(Pools& pools, PageList& list, std::uint32_t channels, std::uint32_t count);
// Links a page that has been filled in to the end of `list`.
void link_page(const Pools& pools, PageList& list, Block header);

}  // namespace mote::vm
