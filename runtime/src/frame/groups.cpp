#include "runtime/src/frame/groups.hpp"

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
    : build_(build), items_(items), need_(need), scratch_(build.writer.arena().sorting.words) {
  if (need_.words() > scratch_.size() || !group_all()) group_nearest();
  for (Group& group : all()) {
    group.scratch = scratch_.data();
    scratch_ = scratch_.subspan(
        static_cast<std::size_t>(scratch_words(group.block.record_stride(), group.capacity)));
  }
}

// The index of the group that takes the item, if one has room. All that mingle of one drawing op
// are of one kind.
std::optional<std::uint8_t> Groups::join(const DrawItem& item) {
  const DepthRange depths = sorted_depths(build_.view, item.extent.depths);
  std::optional<std::uint8_t>& index = item.plan->group;
  if (!index) {
    const HeaderBlock block = block_for(item);
    std::size_t found = 0;
    while (found < count_ && !join_block(groups_[found].block, block)) ++found;
    if (found == groups_.size()) return std::nullopt;
    if (found == count_) groups_[count_++] = {block, depths};
    index = static_cast<std::uint8_t>(found);
  }
  Group& group = groups_[*index];
  group.depths = hull(group.depths, depths);
  group.capacity += static_cast<std::size_t>(item.records());
  return index;
}

// False if there are more kinds than groups.
bool Groups::group_all() {
  for (DrawItem& item : need_.shared != 0 ? items_ : items_.first(0)) {
    if (!item.mingles) continue;
    const std::optional<std::uint8_t> group = join(item);
    if (!group) return false;
    item.group = *group;
  }
  return true;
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
      const std::optional<std::uint8_t> group = fits ? join(item) : std::nullopt;
      item.mingles = group.has_value();
      item.group = group.value_or(0);
    }
    if (need_.shared + words <= scratch_.size()) need_.add(item);
  }
}

void Groups::fill(DrawItem& item) {
  build_.filler.fill(item, groups_[item.group].place(item));
  item.written = true;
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
    if (item.mingles && item.kind != RecordKind::Strip) groups_[item.group].list(item);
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
    if (items_[index].mingles) groups_[items_[index].group].list(items_[index]);
  }
  for (const Group& group : all()) {
    if (!sorts_early(group)) group.sort(build_.workers);
  }
}

}  // namespace mote
