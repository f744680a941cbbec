#include "runtime/src/storage/crowd.hpp"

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
  const Cohort* last = page.count != 0 ? pools.get<Cohort>(page.tenants().back()) : nullptr;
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
  Cohort& cohort = *pools.get<Cohort>(tenant);
  cohort.shared_page = header;
  cohort.first_lane = static_cast<std::uint16_t>(first_lane);
  cohort.held_lanes = static_cast<std::uint8_t>(lanes);
  page.cohorts[page.count++] = tenant;
  page.held += cohort.held_lanes;
  page.used = cohort.first_lane + cohort.held_lanes;
}

// Each keeps its room, which births may have been granted.
void Crowd::close_gaps(const vm::Pools& pools, SharedPage& page, vm::Rows to) const {
  const vm::Rows from = page.rows(pools);
  page.used = 0;
  for (const Block tenant : page.tenants()) {
    Cohort& cohort = *pools.get<Cohort>(tenant);
    if (cohort.first_lane != page.used || from.first != to.first)
      copy(from.from(cohort.first_lane), to.from(page.used), cohort.pages.live);
    cohort.first_lane = page.used;
    page.used += cohort.held_lanes;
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
  Block* const end = page.cohorts.data() + page.count--;
  Block* const entry = std::find(page.cohorts.data(), end, tenant);
  std::copy(entry + 1, end, entry);
  page.held -= static_cast<std::uint16_t>(lanes);
  if (entry + 1 == end) find_end(pools, page);
  if (page.count == 0) free_empty_pages(pools);
}

void Crowd::leave(vm::Pools& pools, Block tenant) {
  Cohort& cohort = *pools.get<Cohort>(tenant);
  vacate(pools, std::exchange(cohort.shared_page, Block::None), tenant, cohort.held_lanes);
}

void Crowd::move_to(vm::Pools& pools, Block tenant, Block header, std::uint32_t lanes) {
  Cohort& cohort = *pools.get<Cohort>(tenant);
  const SharedPage& page = *pools.get<SharedPage>(header);
  const vm::Rows to = page.rows(pools).from(page.used);
  mote::for_each_page(pools, cohort,
                      [&](vm::Rows from, std::uint32_t count) { copy(from, to, count); });
  const Block old_page = cohort.shared_page;
  const std::uint32_t old_lanes = cohort.held_lanes;
  add_tenant(pools, header, tenant, page.used, lanes);
  if (old_page != Block::None) return vacate(pools, old_page, tenant, old_lanes);
  vm::PageList own = std::exchange(cohort.pages, {.live = cohort.pages.live});
  vm::release_pages(pools, own);
}

bool Crowd::make_room(vm::Pools& pools, Block tenant, std::uint32_t lanes, std::uint64_t step) {
  Cohort& cohort = *pools.get<Cohort>(tenant);
  if (cohort.shares()) {
    if (lanes <= cohort.held_lanes) return true;
    SharedPage& page = *pools.get<SharedPage>(cohort.shared_page);
    if (page.tenants().back() == tenant && cohort.first_lane + lanes <= page.capacity) {
      --page.count;
      page.held -= cohort.held_lanes;
      add_tenant(pools, cohort.shared_page, tenant, cohort.first_lane, lanes);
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
  Cohort& cohort = *pools.get<Cohort>(tenant);
  vm::PageList own;
  if (vm::grant(pools, own, channels_, cohort.pages.live).count < cohort.pages.live) {
    vm::release_pages(pools, own);
    return false;
  }
  for (Block block = own.first; block != Block::None;) {
    vm::Page& page = *pools.get<vm::Page>(block);
    page.count = std::min(page.capacity, cohort.pages.live - own.live);
    copy(shared_rows(pools, cohort).from(own.live), vm::page_rows(pools, page), page.count);
    own.live += page.count;
    block = page.next;
  }
  cohort.pages = own;
  leave(pools, tenant);
  return true;
}

void Crowd::remove_oldest(vm::Pools& pools, Block tenant, std::uint32_t count) {
  Cohort& cohort = *pools.get<Cohort>(tenant);
  cohort.pages.live -= count;
  if (cohort.pages.live == 0) return leave(pools, tenant);
  SharedPage& page = *pools.get<SharedPage>(cohort.shared_page);
  const auto live = static_cast<std::uint8_t>(cohort.pages.live);
  page.held -= static_cast<std::uint16_t>(std::exchange(cohort.held_lanes, live) - live);
  cohort.first_lane += static_cast<std::uint16_t>(count);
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
      const std::uint32_t lanes = pools.get<Cohort>(tenant)->held_lanes;
      from = find_room(pools, from, header, lanes);
      if (from == Block::None) return;
      move_to(pools, tenant, from, lanes);
    }
  }
}

}  // namespace mote
