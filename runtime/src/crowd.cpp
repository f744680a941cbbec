#include "runtime/src/crowd.hpp"

#include <algorithm>
#include <cstring>
#include <new>

namespace mote {
namespace {

using vm::Block;

// A sixteenth of a page is kept for its tenants to grow into.
bool has_room(std::uint32_t capacity, std::uint32_t held, std::uint32_t lanes) {
  return held + lanes + capacity / 16 <= capacity;
}

bool has_room(const SharedPage& page, std::uint32_t lanes) {
  return page.count < vm::kMaxMembers && has_room(page.capacity, page.held, lanes);
}

void find_end(const vm::Pools& pools, SharedPage& page) {
  const Segment* last = page.count != 0 ? pools.get<Segment>(page.tenants().back()) : nullptr;
  page.used = last != nullptr ? last->first_lane + last->held_lanes : 0;
}

}  // namespace

// The two may overlap.
void Crowd::copy(vm::Rows from, vm::Rows to, std::uint32_t count) const {
  for (std::uint32_t channel = 0; count != 0 && channel < channels_; ++channel)
    std::memmove(to.row(channel), from.row(channel), count * sizeof(float));
}

SharedPage& Crowd::add_page(const vm::Pools& pools, Block header, Block data) {
  (last_ == Block::None ? first_ : pools.get<SharedPage>(last_)->next) = header;
  last_ = header;
  SharedPage& page = *new (pools.get<SharedPage>(header)) SharedPage;
  page.data = data;
  page.capacity =
      static_cast<std::uint16_t>(vm::shared_page_capacity(pools.bytes_of(data), channels_));
  return page;
}

void Crowd::add_tenant(const vm::Pools& pools, Block header, Block tenant, std::uint32_t first_lane,
                       std::uint32_t lanes) {
  SharedPage& page = *pools.get<SharedPage>(header);
  Segment& segment = *pools.get<Segment>(tenant);
  segment.shared_page = header;
  segment.first_lane = static_cast<std::uint16_t>(first_lane);
  segment.held_lanes = static_cast<std::uint8_t>(lanes);
  page.segments[page.count++] = tenant;
  page.held += segment.held_lanes;
  page.used = segment.first_lane + segment.held_lanes;
}

// Each keeps its room, which births may have been granted.
void Crowd::close_gaps(const vm::Pools& pools, SharedPage& page, vm::Rows to) const {
  const vm::Rows from = page.rows(pools);
  page.used = 0;
  for (const Block tenant : page.tenants()) {
    Segment& segment = *pools.get<Segment>(tenant);
    if (segment.first_lane != page.used || from.first != to.first)
      copy(from.from(segment.first_lane), to.from(page.used), segment.pages.live);
    segment.first_lane = page.used;
    page.used += segment.held_lanes;
  }
}

// The first page that has `lanes` free, which are then at its end.
Block Crowd::find_room(const vm::Pools& pools, Block from, Block end, std::uint32_t lanes) {
  for (Block block = from; block != end; block = pools.get<SharedPage>(block)->next) {
    SharedPage& page = *pools.get<SharedPage>(block);
    if (!has_room(page, lanes)) continue;
    if (page.used + lanes > page.capacity) close_gaps(pools, page, page.rows(pools));
    return block;
  }
  return Block::None;
}

// The last page doubles until it is a whole slab, so that a small crowd takes little. Returns the
// page that has the room.
Block Crowd::grow(vm::Pools& pools, std::uint32_t lanes) {
  const auto bytes_for = [&](std::uint32_t least, std::uint32_t held) {
    while (least <= vm::kSlabBytes &&
           !has_room(vm::shared_page_capacity(least, channels_), held, lanes))
      least *= 2;
    return least;
  };
  SharedPage* last = last_ != Block::None ? pools.get<SharedPage>(last_) : nullptr;
  const std::uint32_t last_bytes = last != nullptr ? pools.bytes_of(last->data) : 0;
  if (last != nullptr && last->count < vm::kMaxMembers) {
    if (const std::uint32_t bytes = bytes_for(last_bytes, last->held); bytes <= vm::kSlabBytes) {
      const Block data = vm::allocate_zeroed(pools, bytes);
      if (data == Block::None) return data;
      const std::uint32_t capacity = vm::shared_page_capacity(bytes, channels_);
      close_gaps(pools, *last, {pools.get<float>(data), capacity});
      pools.release(std::exchange(last->data, data));
      last->capacity = static_cast<std::uint16_t>(capacity);
      return last_;
    }
  }
  const Block header = pools.allocate(SharedPage::kGrade);
  if (header == Block::None) return header;
  const Block data =
      vm::allocate_zeroed(pools, bytes_for(first_ != last_ ? last_bytes : kSmallestPageBytes, 0));
  if (data == Block::None) {
    pools.release(header);
    return data;
  }
  add_page(pools, header, data);
  return header;
}

// Takes the tenant's first entry out of the page's list.
void Crowd::vacate(vm::Pools& pools, Block header, Block tenant, std::uint32_t lanes) {
  SharedPage& page = *pools.get<SharedPage>(header);
  Block* const end = page.segments.data() + page.count--;
  Block* const entry = std::find(page.segments.data(), end, tenant);
  std::copy(entry + 1, end, entry);
  page.held -= static_cast<std::uint16_t>(lanes);
  if (entry + 1 == end) find_end(pools, page);
  if (page.count == 0) free_empty_pages(pools);
}

void Crowd::leave(vm::Pools& pools, Block tenant) {
  Segment& segment = *pools.get<Segment>(tenant);
  vacate(pools, std::exchange(segment.shared_page, Block::None), tenant, segment.held_lanes);
}

void Crowd::move_to(vm::Pools& pools, Block tenant, Block header, std::uint32_t lanes) {
  Segment& segment = *pools.get<Segment>(tenant);
  const SharedPage& page = *pools.get<SharedPage>(header);
  const vm::Rows to = page.rows(pools).from(page.used);
  mote::for_each_page(pools, segment,
                      [&](vm::Rows from, std::uint32_t count) { copy(from, to, count); });
  const Block old_page = segment.shared_page;
  const std::uint32_t old_lanes = segment.held_lanes;
  add_tenant(pools, header, tenant, page.used, lanes);
  if (old_page != Block::None) return vacate(pools, old_page, tenant, old_lanes);
  vm::PageList own = std::exchange(segment.pages, {.live = segment.pages.live});
  vm::release_pages(pools, own);
}

bool Crowd::make_room(vm::Pools& pools, Block tenant, std::uint32_t lanes, std::uint64_t step) {
  Segment& segment = *pools.get<Segment>(tenant);
  if (segment.shares()) {
    if (lanes <= segment.held_lanes) return true;
    SharedPage& page = *pools.get<SharedPage>(segment.shared_page);
    if (page.tenants().back() == tenant && segment.first_lane + lanes <= page.capacity) {
      --page.count;
      page.held -= segment.held_lanes;
      add_tenant(pools, segment.shared_page, tenant, segment.first_lane, lanes);
      return true;
    }
  }
  if (std::exchange(searched_step_, step) != step || searched_to_ == Block::None)
    searched_to_ = first_;
  Block header = find_room(pools, searched_to_, Block::None, lanes);
  if (header == Block::None) header = grow(pools, lanes);
  searched_to_ = header != Block::None ? header : last_;
  if (header != Block::None) move_to(pools, tenant, header, lanes);
  return header != Block::None;
}

bool Crowd::move_out(vm::Pools& pools, Block tenant) {
  Segment& segment = *pools.get<Segment>(tenant);
  vm::PageList own;
  if (vm::grant(pools, own, channels_, segment.pages.live).count < segment.pages.live) {
    vm::release_pages(pools, own);
    return false;
  }
  for (Block block = own.first; block != Block::None;) {
    vm::Page& page = *pools.get<vm::Page>(block);
    page.count = std::min(page.capacity, segment.pages.live - own.live);
    copy(shared_rows(pools, segment).from(own.live), vm::page_rows(pools, page), page.count);
    own.live += page.count;
    block = page.next;
  }
  segment.pages = own;
  leave(pools, tenant);
  return true;
}

void Crowd::remove_oldest(vm::Pools& pools, Block tenant, std::uint32_t count) {
  Segment& segment = *pools.get<Segment>(tenant);
  segment.pages.live -= count;
  if (segment.pages.live == 0) return leave(pools, tenant);
  SharedPage& page = *pools.get<SharedPage>(segment.shared_page);
  const auto live = static_cast<std::uint8_t>(segment.pages.live);
  page.held -= static_cast<std::uint16_t>(std::exchange(segment.held_lanes, live) - live);
  segment.first_lane += static_cast<std::uint16_t>(count);
  find_end(pools, page);
}

void Crowd::free_empty_pages(vm::Pools& pools) {
  last_ = Block::None;
  for (Block* link = &first_; *link != Block::None;) {
    SharedPage& page = *pools.get<SharedPage>(*link);
    if (page.count != 0) {
      last_ = *link;
      link = &page.next;
      continue;
    }
    pools.release(page.data);
    pools.release(std::exchange(*link, page.next));
    searched_to_ = Block::None;
  }
}

void Crowd::shrink(vm::Pools& pools) {
  free_empty_pages(pools);
  std::uint64_t pages = 0;
  std::uint64_t capacity = 0;
  std::uint64_t held = 0;
  std::uint64_t tenants = 0;
  for_each_page(pools, [&](const SharedPage& page, Block) {
    ++pages;
    capacity += page.capacity;
    held += page.held;
    tenants += page.count;
  });
  for (Block from = first_; pages > 1; --pages) {
    const Block header = last_;
    const SharedPage& last = *pools.get<SharedPage>(header);
    capacity -= last.capacity;
    if (16 * held > 13 * capacity || 16 * tenants > 13 * (pages - 1) * vm::kMaxMembers) return;
    while (last_ == header) {
      const Block tenant = last.tenants().back();
      const std::uint32_t lanes = pools.get<Segment>(tenant)->held_lanes;
      from = find_room(pools, from, header, lanes);
      if (from == Block::None) return;
      move_to(pools, tenant, from, lanes);
    }
  }
}

}  // namespace mote
