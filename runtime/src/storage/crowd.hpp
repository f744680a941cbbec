// The pages that the instances of one emitter share.
//
// A tenant's particles lie side by side and in order of birth, so one instance can be culled,
// drawn, read or emptied without a look at the others. Each step packs a page afresh, with room for
// the births that the tick has logged. A tenant that outgrows its room moves to the end of any page
// that has some.
#pragma once

#include <array>
#include <span>
#include <utility>

#include "runtime/src/storage/cohort.hpp"

namespace mote {

// An effect with fewer instances than this shares nothing.
inline constexpr std::uint32_t kSmallestCrowd = 6;

struct SharedPage {
  static constexpr vm::Grade kGrade = vm::Grade::Small;

  vm::Block data = vm::Block::None;  // one row of `capacity` floats for each channel
  vm::Block next = vm::Block::None;
  std::uint16_t capacity = 0;
  std::uint16_t used = 0;  // lanes, up to the end of the last tenant's
  std::uint16_t held = 0;  // those that are some tenant's
  std::uint16_t count = 0;
  std::uint32_t first_key = 0;  // while a frame is built: the lanes used by the pages before it
  bool due = false;             // a tenant takes the current step
  std::array<vm::Block, vm::kMaxMembers> cohorts;

  // In order of lane.
  [[nodiscard]] std::span<const vm::Block> tenants() const { return {cohorts.data(), count}; }
  [[nodiscard]] vm::Rows rows(const vm::Pools& pools) const {
    return {pools.get<float>(data), capacity};
  }
};
static_assert(sizeof(SharedPage) <= vm::grade_bytes(SharedPage::kGrade));

// From the first particle of a cohort that `shares`.
inline vm::Rows shared_rows(const vm::Pools& pools, const Cohort& cohort) {
  return pools.get<SharedPage>(cohort.shared_page)->rows(pools).from(cohort.first_lane);
}

// Calls `visit(rows, count)` for each page's worth of the cohort, oldest first.
template <class Visit>
void for_each_page(const vm::Pools& pools, const Cohort& cohort, Visit visit) {
  if (cohort.shares()) visit(shared_rows(pools, cohort), cohort.pages.live);
  for (vm::Block block = cohort.pages.first; block != vm::Block::None;) {
    const vm::Page& page = *pools.get<vm::Page>(block);
    visit(vm::page_rows(pools, page), page.count);
    block = page.next;
  }
}

// A `tenant` below is the block of a Cohort.
class Crowd {
 public:
  static constexpr std::uint32_t kSmallestPageBytes = vm::grade_bytes(vm::Grade::Medium);

  Crowd() = default;
  explicit Crowd(std::uint32_t channels)
      : channels_(channels),
        most_lanes_(std::min(vm::shared_page_capacity(vm::kSlabBytes, channels) / 2, 255U)) {}

  // A cohort with more particles than this fills its vectors by itself.
  [[nodiscard]] std::uint32_t most_lanes() const { return most_lanes_; }

  // Gives the cohort `lanes` in a shared page, and brings its particles there. It may have one
  // page of its own. False, with nothing changed for it, if that needs memory that the pools lack.
  // Within one `step` no page is searched twice.
  bool make_room(vm::Pools& pools, vm::Block tenant, std::uint32_t lanes, std::uint64_t step);
  // Takes the tenant's particles to pages of its own. False if there is no memory for them.
  bool move_out(vm::Pools& pools, vm::Block tenant);
  // `count` is at most all of them. Its room goes too.
  void remove_oldest(vm::Pools& pools, vm::Block tenant, std::uint32_t count);
  // Frees the pages that are empty, and those whose tenants fit the others with ease.
  void shrink(vm::Pools& pools);

  // Calls `visit(page)` for each.
  template <class Visit>
  void for_each_page(const vm::Pools& pools, Visit visit) const {
    for (vm::Block block = first_; block != vm::Block::None;) {
      SharedPage& page = *pools.get<SharedPage>(block);
      visit(page, std::exchange(block, page.next));
    }
  }

  // For snapshots. `clear` frees nothing.
  void clear() { *this = Crowd(channels_); }
  SharedPage& add_page(const vm::Pools& pools, vm::Block header, vm::Block data);
  static void add_tenant(const vm::Pools& pools, vm::Block header, vm::Block tenant,
                         std::uint32_t first_lane, std::uint32_t lanes);

 private:
  vm::Block find_room(const vm::Pools& pools, vm::Block from, vm::Block end, std::uint32_t lanes);
  vm::Block grow(vm::Pools& pools, std::uint32_t lanes);
  void close_gaps(const vm::Pools& pools, SharedPage& page, vm::Rows to) const;
  void move_to(vm::Pools& pools, vm::Block tenant, vm::Block header, std::uint32_t lanes);
  void vacate(vm::Pools& pools, vm::Block header, vm::Block tenant, std::uint32_t lanes);
  void leave(vm::Pools& pools, vm::Block tenant);
  void free_empty_pages(vm::Pools& pools);
  void copy(vm::Rows from, vm::Rows to, std::uint32_t count) const;

  std::uint32_t channels_ = 0;
  std::uint32_t most_lanes_ = 0;
  vm::Block first_ = vm::Block::None;
  vm::Block last_ = vm::Block::None;
  vm::Block searched_to_ = vm::Block::None;  // in `searched_step_`; None to start afresh
  std::uint64_t searched_step_ = 0;
};

}  // namespace mote
