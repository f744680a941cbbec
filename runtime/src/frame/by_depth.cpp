#include "runtime/src/frame/by_depth.hpp"

#include <algorithm>
#include <functional>

#include "runtime/src/frame/batches.hpp"
#include "runtime/src/frame/depth_sort.hpp"
#include "runtime/src/frame/quad_strips.hpp"
#include "runtime/src/frame/writer.hpp"

namespace mote {
namespace {

// A band takes at most this many calls, or this many for each kind if that is more.
constexpr std::size_t kMostCalls = 48;
constexpr std::size_t kCallsForEachKind = 4;
// Each of these costs a copy of the picture.
constexpr std::size_t kMostDistortions = 4;
// So few calls are not worth any work to save.
constexpr std::size_t kFewCalls = 4;
// Among so few records each one is noticed, so none is drawn out of turn where that could show.
constexpr std::size_t kFewRecords = 128;
// So many are quick enough to look at one by one.
constexpr std::size_t kMostWeighed = 1024;

// Those that are yet to be written, farthest first. Decals stay in order of play, which no move of
// the camera changes.
Sequence whole_items(const Build& build, std::span<const DrawItem> items) {
  const ItemArrays& arrays = build.writer.arena().items;
  const std::span<std::uint32_t> keys = arrays.array(ItemArray::DepthKeys).first(items.size());
  SortJob job = {keys,
                 0xFFFFFFFF,
                 0,
                 arrays.array(ItemArray::DepthOrder).data(),
                 arrays.array(ItemArray::Spare).data(),
                 0};
  const bool by_depth = items[0].kind != RecordKind::Decal;
  for (std::uint32_t index = 0; index < items.size(); ++index) {
    if (items[index].written) continue;
    keys[index] = by_depth ? vm::depth_key(items[index].extent.middle) : 0;
    job.least = std::min(job.least, keys[index]);
    job.most = std::max(job.most, keys[index]);
    job.order[(*job.listed)++] = index;
  }
  sort_by_key(build.workers, job);
  return {keys.data(), {job.order, job.count()}};
}

// Whether that is worth leaving the plain order or the plain records for.
bool saves_enough(std::size_t calls, std::size_t fewer) { return 3 * fewer <= 2 * calls; }

struct Calls {
  std::size_t all = 0;
  std::size_t distorting = 0;

  [[nodiscard]] bool too_many() const { return all > kMostCalls || distorting > kMostDistortions; }
};

class DepthWriter {
 public:
  DepthWriter(const Build& build, std::span<DrawItem> items, std::span<Group> groups,
              RecordWriter& records)
      : build_(build),
        items_(items),
        groups_(groups),
        records_(records),
        whole_(whole_items(build, items)) {}

  void write(const Groups& groups, std::span<const std::uint32_t> fill_order) {
    if (groups_.size() == 1 && whole_.order.empty())
      return records_.write_stretch(groups_[0], groups_[0].order());
    if (groups_.empty() && std::ranges::none_of(items_, distorts))
      return records_.write_items(whole_.order);
    groups.rank(fill_order);
    if (build_.options.exact_order || items_[0].kind == RecordKind::Decal) return write_exactly();
    const Calls calls = count_calls(groups_);
    if (calls.all <= kFewCalls || join_quads_to_strips(calls)) return write_exactly();
    bool flat = build_.flat || looks_flat();
    if (flat && calls.too_many() && distorting_items() > kMostDistortions) {
      if (build_.flat || distortions_share_depths()) return write_with_distortions_last();
      flat = false;
    }
    if (!write_in_batches(calls, flat)) write_exactly();
  }

 private:
  static bool distorts(const DrawItem& item) { return item.plan->pass == Pass::Distorting; }

  [[nodiscard]] std::size_t distorting_items() const {
    return static_cast<std::size_t>(std::ranges::count_if(items_, distorts));
  }

  // Whether they lie at no more depths than they may take calls.
  [[nodiscard]] bool distortions_share_depths() const {
    std::array<std::uint32_t, kMostDistortions> depths{};
    std::size_t count = 0;
    for (const DrawItem& item : items_) {
      const std::uint32_t depth = vm::depth_key(item.extent.middle);
      if (!distorts(item) || std::count(depths.data(), depths.data() + count, depth) != 0) continue;
      if (count == depths.size()) return false;
      depths[count++] = depth;
    }
    return true;
  }

  // As in a 2D game: the view is orthographic, and each sorted item lies at one depth. The exact
  // order then takes at most a call for each item, and no depth would hide a change of it.
  [[nodiscard]] bool looks_flat() const {
    return !build_.volume.view().perspective &&
           std::ranges::all_of(items_, [&](const DrawItem& item) {
             if (!item.mingles) return true;
             const std::span keys(groups_[item.group].keys() + item.first, item.filled);
             return std::ranges::adjacent_find(keys, std::not_equal_to()) == keys.end();
           });
  }

  // The groups', and then the whole items.
  [[nodiscard]] std::span<Sequence> sequences(std::span<const Group> groups) const {
    const auto all = std::span(build_.writer.arena().ordering->sequences).first(groups.size() + 1);
    std::ranges::transform(groups, all.begin(), [](const Group& group) {
      return Sequence{group.keys(), group.order(), group.ranks()};
    });
    all.back() = whole_;
    return all;
  }

  void write_exactly() { write_in_turn(sequences(groups_)); }

  // A call for each kind of them. Unlike a merge by cost, that is the same in every frame.
  void write_with_distortions_last() {
    const auto hold_back = [&](bool held) {
      for (const std::uint32_t index : whole_.order) {
        if (distorts(items_[index])) items_[index].written = held;
      }
    };
    const std::span<Sequence> all = sequences(groups_);
    for (std::size_t index = 0; index < groups_.size(); ++index) {
      if (groups_[index].block.pass == Pass::Distorting) all[index].order = {};
    }
    hold_back(true);
    write_in_turn(all);
    hold_back(false);
    for (const Group& group : groups_) {
      if (group.block.pass == Pass::Distorting) records_.write_stretch(group, group.order());
    }
    records_.write_by_kind(whole_.order);
  }

  void write_in_turn(std::span<Sequence> all) {
    for (Stretch next = take_stretch(all); !next.order.empty(); next = take_stretch(all)) {
      next.sequence == groups_.size() ? records_.write_items(next.order)
                                      : records_.write_stretch(groups_[next.sequence], next.order);
    }
  }

  // What `write_exactly` would take for the whole items and these first groups. It may stop once
  // that is too many.
  [[nodiscard]] Calls count_calls(std::span<const Group> groups) const {
    Calls calls;
    // The open block, and before it those that a whole item may still join.
    std::array<HeaderBlock, kFewCalls> open;
    std::size_t open_count = 0;
    const DrawPlan* latest = nullptr;
    const auto add = [&](const auto& more, const DrawPlan* plan, const auto& its_block) {
      const bool may_pass = plan != nullptr && latest != nullptr && swappable(*latest, *plan);
      latest = plan;
      if (!may_pass && open_count > 1) open[0] = open[std::exchange(open_count, 1) - 1];
      for (HeaderBlock& block : std::span(open).first(open_count)) {
        if (join_block(block, more)) return;
      }
      if (!may_pass || open_count == open.size()) open_count = 0;
      open[open_count++] = its_block();
      ++calls.all;
      if (open[open_count - 1].pass == Pass::Distorting) ++calls.distorting;
    };
    const std::span<Sequence> all = sequences(groups);
    const auto goes_on = [&] { return !calls.too_many(); };
    for (Stretch next = take_stretch(all); !next.order.empty() && goes_on();
         next = take_stretch(all)) {
      if (next.sequence != groups.size()) {
        const HeaderBlock& block = groups[next.sequence].block;
        add(block, nullptr, [&] { return block; });
        continue;
      }
      for (const std::uint32_t index : next.order)
        add(items_[index], items_[index].plan, [&] { return block_for(items_[index]); });
    }
    return calls;
  }

  // If that saves enough calls, and leaves few enough.
  bool join_quads_to_strips(const Calls& before) {
    for (Group& strips : groups_) {
      for (Group& quads :
           groups_.first(strips.block.kind == RecordKind::Strip ? groups_.size() : 0)) {
        const std::optional<HeaderBlock> both = block_as_strips(build_, quads, strips);
        if (!both) continue;
        const HeaderBlock own = std::exchange(quads.block, *both);
        const Calls after = count_calls(groups_);
        quads.block = own;
        if (after.too_many() || !saves_enough(before.all, after.all)) return false;
        turn_into_strips(build_, quads, *both);
        return true;
      }
    }
    return false;
  }

  // False if it leaves them to be written exactly.
  bool write_in_batches(const Calls& calls, bool flat) {
    std::size_t records = whole_.order.size();
    for (const Group& group : groups_) records += group.count;
    const bool is_capped = records > kFewRecords && !groups_.empty() && !flat;
    const bool is_over = calls.all > kMostCalls && is_capped;
    const bool must_merge = is_over || calls.distorting > kMostDistortions;
    const bool is_small = records <= kMostWeighed;
    if (!must_merge && !is_small) return false;

    // Where whole items alone take so many calls, they are layers of effects in a stated order.
    const Calls own = count_calls({});
    Batches batches(build_, items_, groups_, whole_, own.all > kMostCalls && own.distorting == 0);
    const bool is_exact = (is_small || !is_over) && batches.cut_exactly();
    if (!is_exact && !must_merge) return false;
    if (!is_exact) batches.cut_roughly();
    batches.weigh(is_small);
    if (is_small) batches.merge_freely();
    if (!must_merge && !saves_enough(calls.all, batches.list().size())) return false;
    batches.merge_down_to(kMostDistortions, Pass::Distorting);
    if (is_capped)
      batches.merge_down_to(std::max(kMostCalls, kCallsForEachKind * batches.kinds().size()));
    for (const DrawBatch& batch : batches.list()) write_batch(batch, batches.kinds()[batch.kind]);
    return true;
  }

  void write_batch(const DrawBatch& batch, Kind& kind) {
    std::array own = {kind.sorted, kind.whole};
    own[0].order = kind.sorted.order.first(batch.sorted);
    kind.sorted.order = kind.sorted.order.subspan(batch.sorted);
    own[1].order = kind.whole.take_before(batch.limit);
    for (Stretch next = take_stretch(own); !next.order.empty(); next = take_stretch(own)) {
      next.sequence == 0 ? records_.write_stretch(groups_[batch.kind], next.order)
                         : records_.write_items(next.order);
    }
  }

  const Build& build_;
  std::span<DrawItem> items_;
  std::span<Group> groups_;
  RecordWriter& records_;
  Sequence whole_;
};

}  // namespace

void write_by_depth(const Build& build, std::span<DrawItem> items, const Groups& groups,
                    std::span<const std::uint32_t> fill_order, RecordWriter& records) {
  DepthWriter(build, items, groups.all(), records).write(groups, fill_order);
}

}  // namespace mote
