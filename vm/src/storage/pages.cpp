#include "vm/src/storage/pages.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace mote::vm {
namespace {

Grade grade_holding(std::uint64_t particles, std::uint32_t channels) {
  for (const Grade grade : {Grade::Small, Grade::Medium}) {
    if (particles <= page_capacity(grade, channels)) return grade;
  }
  return Grade::Large;
}

// Moves `page` into a block that holds `particles`, if it needs one and one is free.
void move_up(Pools& pools, Page& page, std::uint32_t channels, std::uint64_t particles) {
  const Grade grade = grade_holding(particles, channels);
  Page larger = page;
  larger.capacity = page_capacity(grade, channels);
  if (larger.capacity <= page.capacity) return;
  larger.data = allocate_zeroed(pools, grade_bytes(grade));
  if (larger.data == Block::None) return;
  for (std::uint32_t channel = 0; channel < channels; ++channel) {
    std::memcpy(page_rows(pools, larger).row(channel), page_rows(pools, page).row(channel),
                page.count * sizeof(float));
  }
  pools.release(page.data);
  page = larger;
}

// Adds an empty page of the `preferred` grade or a smaller one. Returns its capacity, or 0.
std::uint32_t append_page(Pools& pools, PageList& list, std::uint32_t channels, Grade preferred) {
  const Block header = pools.allocate(Grade::Tiny);
  if (header == Block::None) return 0;
  for (const Grade grade : {Grade::Large, Grade::Medium, Grade::Small}) {
    const std::uint32_t capacity = page_capacity(grade, channels);
    if (grade > preferred || capacity == 0) continue;
    const Block data = allocate_zeroed(pools, grade_bytes(grade));
    if (data == Block::None) continue;
    new (pools.get<Page>(header)) Page{.data = data, .capacity = capacity};
    link_page(pools, list, header);
    return capacity;
  }
  pools.release(header);
  return 0;
}

void remove_first_page(Pools& pools, PageList& list) {
  const Block header = list.first;
  unlink_page(pools, list, header);
  pools.release(pools.get<Page>(header)->data);
  pools.release(header);
}

}  // namespace

Block allocate_zeroed(Pools& pools, std::uint32_t bytes) {
  const Block block = pools.allocate(bytes);
  if (block != Block::None) std::memset(pools.get<float>(block), 0, bytes);
  return block;
}

Grant grant(Pools& pools, PageList& list, std::uint32_t channels, std::uint64_t wanted) {
  Grant room;
  if (list.last != Block::None) {
    Page& last = *pools.get<Page>(list.last);
    if (list.first == list.last) {
      move_up(pools, last, channels, last.count + std::min<std::uint64_t>(wanted, kSlabBytes));
    }
    if (last.count < last.capacity) room = {list.last, last.capacity - last.count};
  }
  while (room.count < wanted) {
    const Grade grade = list.last == Block::None ? grade_holding(wanted, channels) : Grade::Large;
    const std::uint32_t capacity = append_page(pools, list, channels, grade);
    if (capacity == 0) break;
    if (room.first_page == Block::None) room.first_page = list.last;
    room.count += capacity;
  }
  room.count = std::min(room.count, wanted);
  return room;
}

void unlink_page(const Pools& pools, PageList& list, Block header) {
  Page& page = *pools.get<Page>(header);
  (page.previous == Block::None ? list.first : pools.get<Page>(page.previous)->next) = page.next;
  (page.next == Block::None ? list.last : pools.get<Page>(page.next)->previous) = page.previous;
  page.previous = page.next = Block::None;
}

PageList cut_newest(const Pools& pools, PageList& list, std::uint64_t pages) {
  PageList cut = {Block::None, list.last};
  for (; pages != 0 && list.last != Block::None; --pages) {
    cut.first = std::exchange(list.last, pools.get<Page>(list.last)->previous);
    cut.live += pools.get<Page>(cut.first)->count;
  }
  pools.get<Page>(cut.first)->previous = Block::None;
  (list.last == Block::None ? list.first : pools.get<Page>(list.last)->next) = Block::None;
  list.live -= cut.live;
  return cut;
}

void link_page(const Pools& pools, PageList& list, Block header) {
  PageList one = {header, header, pools.get<Page>(header)->count};
  splice_pages(pools, list, one);
}

void splice_pages(const Pools& pools, PageList& list, PageList& later) {
  if (later.first == Block::None) return;
  pools.get<Page>(later.first)->previous = list.last;
  (list.last == Block::None ? list.first : pools.get<Page>(list.last)->next) = later.first;
  list.last = later.last;
  list.live += later.live;
  later = {};
}

bool append_particle(Pools& pools, PageList& list, std::span<const float> channels) {
  const Grant room = grant(pools, list, static_cast<std::uint32_t>(channels.size()), 1);
  if (room.count == 0) return false;
  Page& page = *pools.get<Page>(room.first_page);
  for (std::size_t channel = 0; channel < channels.size(); ++channel)
    page_rows(pools, page).row(channel)[page.count] = channels[channel];
  ++page.count;
  ++list.live;
  return true;
}

void remove_oldest(Pools& pools, PageList& list, std::uint32_t channels, std::uint32_t count) {
  Page& page = *pools.get<Page>(list.first);
  page.count -= count;
  list.live -= count;
  if (page.count == 0) return remove_first_page(pools, list);
  for (std::uint32_t channel = 0; channel < channels; ++channel) {
    float* row = page_rows(pools, page).row(channel);
    std::memmove(row, row + count, page.count * sizeof(float));
  }
}

void release_pages(Pools& pools, PageList& list) {
  while (list.first != Block::None) remove_first_page(pools, list);
  list.live = 0;
}

}  // namespace mote::vm
