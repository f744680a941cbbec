#include "runtime/src/frame/groups.hpp"

#include <tuple>

#include "runtime/src/frame/batches.hpp"
#include "runtime/src/frame/depth_sort.hpp"
#include "runtime/src/frame/shortage.hpp"

namespace mote {

void Group::sort(const Workers& workers) const {
  sort_by_key(workers, {{keys(), listed ? capacity : count},
                        vm::depth_key(depths.farthest),
                        vm::depth_key(depths.nearest),
                        order().data(),
                        keys() + 2 * capacity,
                        listed ? std::optional(count) : std::nullopt});
}

Groups::Groups(const Build& build, std::span<DrawItem> items, const ScratchNeed& need)
    : build_(build),
      items_(items),
      need_(need),
      scratch_(build.writer.arena().sorting.words),
      groups_(build.writer.arena().ordering->groups) {
  if (need_.words() > scratch_.size() || !group_all()) group_nearest();
  for (Group& group : all()) {
    group.scratch = scratch_.data();
    scratch_ =
        scratch_.subspan(static_cast<std::size_t>(scratch_words(group.stride, group.capacity)));
  }
}

// Adds records of the item's drawing op to its group. All of them that mingle are of one kind.
// False if it has none, and none is left.
bool Groups::join(const DrawItem& item, std::size_t records, const DepthRange& depths) {
  const DepthRange sorted = sorted_depths(build_.volume.view(), depths);
  std::optional<std::uint8_t>& index = item.plan->group;
  if (!index) {
    const HeaderBlock block = block_for(item);
    std::size_t found = 0;
    while (found < count_ && !join_block(groups_[found].block, block)) ++found;
    if (found == groups_.size()) return false;
    if (found == count_) groups_[count_++] = {block, sorted};
    index = static_cast<std::uint8_t>(found);
  }
  Group& group = groups_[*index];
  group.depths = hull(group.depths, sorted);
  group.capacity += records;
  return true;
}

// False if there are more kinds than groups. Where textures are too many for one, the ops that
// cover get a place in the first, and then those with the most records. What is left over then
// seldom shows its order.
bool Groups::group_all() {
  const std::span<std::uint32_t> spare = build_.writer.arena().items.array(ItemArray::Spare);
  std::size_t ops = 0;
  for (std::uint32_t index = 0; need_.shared != 0 && index < items_.size(); ++index) {
    const DrawItem& item = items_[index];
    if (!item.mingles) continue;
    DrawPlan& plan = *item.plan;
    if (plan.mingled == 0) {
      spare[ops++] = index;
      plan.mingled_depths = item.extent.depths;
      plan.group.reset();
    }
    plan.mingled += static_cast<std::size_t>(item.records());
    plan.mingled_depths = hull(plan.mingled_depths, item.extent.depths);
  }
  const std::span<std::uint32_t> firsts = spare.first(ops);
  std::ranges::sort(firsts, {}, [&](std::uint32_t index) {
    return std::tuple(items_[index].plan->commutes, ~items_[index].plan->mingled, index);
  });
  return std::ranges::all_of(firsts, [&](std::uint32_t index) {
    const DrawItem& item = items_[index];
    return join(item, item.plan->mingled, item.plan->mingled_depths);
  });
}

// Those that get no place are sorted by themselves, if what is left allows.
void Groups::group_nearest() {
  FrameWriter& writer = build_.writer;
  count_ = 0;
  for (const DrawItem& item : items_) item.plan->group.reset();
  need_ = {};
  for (const std::uint32_t index : nearest_first(build_.workers, writer.arena().items, items_)) {
    DrawItem& item = items_[index];
    const std::uint64_t words = scratch_words(item);
    if (item.mingles) {
      const bool fits = need_.words() + words <= scratch_.size();
      if (!fits) writer.note(writer.arena().sorting.limit());
      item.mingles =
          fits && join(item, static_cast<std::size_t>(item.records()), item.extent.depths);
    }
    if (need_.shared + words <= scratch_.size()) need_.add(item);
  }
}

void Groups::fill(DrawItem& item) {
  item.group = item.plan->group.value_or(0);
  build_.filler.fill(item, groups_[item.group].place(item));
  item.written = true;
}

void Groups::list(const DrawItem& item) const {
  Group& group = groups_[item.group];
  if (build_.flat) {
    const DepthRange depths = sorted_depths(build_.volume.view(), item.extent.depths);
    std::fill_n(group.keys() + item.first, item.filled, vm::depth_key(depths.nearest));
  }
  group.list(item);
}

// A strip's length is not known until it has been drawn, so one that is not held cannot run as a
// job. That is only slower, so it takes none of the scratch that an item needs for its own order.
void Groups::hold_strip(DrawItem& item) {
  const std::uint64_t words = item.records() * (sizeof(StripRecord) / 4);
  if (item.sorts_itself() || words + need_.own > scratch_.size()) return;
  item.route = Route::Held;
  item.first =
      static_cast<std::uint32_t>(scratch_.data() - build_.writer.arena().sorting.words.data());
  build_.filler.fill(item, {reinterpret_cast<std::byte*>(scratch_.data())});
  scratch_ = scratch_.subspan(static_cast<std::size_t>(words));
}

// Sorting takes one thread, so the others fill the strips meanwhile.
void Groups::fill_and_sort(std::span<const std::uint32_t> fill_order) {
  if (count_ == 0 && build_.writer.report().index_bytes_needed == 0) return;
  const std::span<std::uint32_t> spare = build_.writer.arena().items.array(ItemArray::Spare);
  std::size_t strip_count = 0;
  for (const std::uint32_t index : fill_order) {
    DrawItem& item = items_[index];
    if (item.kind == RecordKind::Strip) {
      spare[strip_count++] = index;
    } else if (item.mingles) {
      fill(item);
    }
  }
  build_.filler.finish();
  // In order of play, which the stable sort keeps among equal depths.
  for (const DrawItem& item : count_ != 0 ? items_ : items_.first(0)) {
    if (item.mingles && item.kind != RecordKind::Strip) list(item);
  }

  const std::span<std::uint32_t> strips = spare.first(strip_count);
  for (const std::uint32_t index : strips) {
    if (items_[index].mingles) fill(items_[index]);
  }
  for (const std::uint32_t index : strips) {
    if (!items_[index].written) hold_strip(items_[index]);
  }
  const auto sorts_early = [&](const Group& group) {
    return group.block.kind != RecordKind::Strip && !shares_sort(build_.workers, group.count);
  };
  build_.filler.finish([&] {
    for (const Group& group : all()) {
      if (sorts_early(group)) group.sort(build_.workers);
    }
  });
  std::ranges::sort(strips);
  for (const std::uint32_t index : strips) {
    if (items_[index].mingles) list(items_[index]);
  }
  for (const Group& group : all()) {
    if (!sorts_early(group)) group.sort(build_.workers);
  }
}

// In the order of their places, so that each may run on into the next.
void Groups::rank(std::span<const std::uint32_t> fill_order) const {
  constexpr std::uint32_t kAtOnce = 32;
  for (const std::uint32_t index : fill_order) {
    const DrawItem& item = items_[index];
    if (!item.mingles) continue;
    const Group& group = groups_[item.group];
    std::uint32_t* const ranks = group.ranks() + item.first;
    if (item.filled <= kAtOnce && item.first + kAtOnce <= group.capacity) {
      std::fill_n(ranks, kAtOnce, index);
    } else {
      std::fill_n(ranks, item.filled, index);
    }
  }
}

}  // namespace mote
