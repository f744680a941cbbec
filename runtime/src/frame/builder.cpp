#include "runtime/src/frame/builder.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "runtime/src/frame/depth_sort.hpp"
#include "runtime/src/frame/draw_stream.hpp"
#include "runtime/src/frame/filler.hpp"
#include "runtime/src/frame/interleaving.hpp"
#include "runtime/src/frame/shortage.hpp"

namespace mote {
namespace {

// Kinds that cannot share a draw call are merged exactly if that takes up to this many calls.
// Otherwise each is cut into stretches.
constexpr std::size_t kExactCalls = 256;
constexpr std::size_t kRoughStretches = 32;

// Perspective depths nearer than this count as equal, which keeps the keys short.
constexpr float kNearestSorted = 1.0F / 64;

constexpr std::uint64_t scratch_words(std::size_t stride, std::uint64_t records) {
  return records * (stride / 4 + 3);
}

std::uint64_t scratch_words(const DrawItem& item) {
  return scratch_words(item.record_stride(), item.records());
}

float lateness(const WorldState& world, const BuildOptions& options) {
  if (world.settings.tick == 0) return 0;
  const float blend =
      options.blend.value_or(static_cast<float>(world.pending / world.settings.tick));
  return blend < 1 ? 1 - std::max(blend, 0.0F) : 0;
}

// Records in scratch, with their keys and order. Strips may leave gaps between items.
struct Group {
  HeaderBlock block;
  DepthRange depths;
  std::size_t capacity = 0;
  std::uint32_t* scratch = nullptr;  // the records, keys, order and spare
  std::size_t placed = 0;            // of the capacity, to items
  std::size_t count = 0;             // in the order
  bool listed = false;               // or else they lie in that order

  [[nodiscard]] std::byte* records() const { return reinterpret_cast<std::byte*>(scratch); }
  [[nodiscard]] std::uint32_t* keys() const {
    return scratch + capacity * (block.record_stride() / 4);
  }
  [[nodiscard]] std::span<std::uint32_t> order() const { return {keys() + capacity, count}; }
  // Each record's item. They take the place of the spare once the sort is done.
  [[nodiscard]] std::uint32_t* ranks() const { return keys() + 2 * capacity; }

  FillRange place(DrawItem& item) {
    item.first = static_cast<std::uint32_t>(std::exchange(placed, placed + item.records()));
    return {records() + item.first * item.record_stride(), keys() + item.first, depths};
  }

  // Adds an item that has been filled to the order.
  void list(const DrawItem& item) {
    if (!listed && item.first == count) {
      count += item.filled;
      return;
    }
    if (!std::exchange(listed, true)) std::iota(order().begin(), order().end(), 0U);
    constexpr std::uint32_t kAtOnce = 8;  // which may run on into the spare
    std::uint32_t* const indices = keys() + capacity + std::exchange(count, count + item.filled);
    if (capacity < kAtOnce) return std::iota(indices, indices + item.filled, item.first);
    for (std::uint32_t done = 0; done < item.filled; done += kAtOnce)
      std::iota(indices + done, indices + done + kAtOnce, item.first + done);
  }

  void sort(const Workers& workers) const {
    sort_by_key(workers, {{keys(), listed ? capacity : count},
                          vm::depth_key(depths.farthest),
                          vm::depth_key(depths.nearest),
                          order().data(),
                          keys() + 2 * capacity,
                          listed ? std::optional(count) : std::nullopt});
  }
};

// What one particle of an item takes.
struct Needs {
  explicit Needs(const DrawItem& item) {
    const std::uint64_t for_records = std::uint64_t{item.plan->records_each} * item.record_stride();
    index_bytes = item.kind == RecordKind::Strip ? for_records : 0;
    strip_bytes = item.plan->vertices_each * item.plan->strip_vertex_bytes();
    vertex_bytes = for_records - index_bytes + strip_bytes;
    const bool has_own_stride = item.kind == RecordKind::Strip && item.plan->values != 0;
    gap_bytes = has_own_stride ? item.plan->strip_vertex_bytes() + sizeof(StripVertex) : 0;
  }

  std::uint64_t vertex_bytes;  // with the strips'
  std::uint64_t strip_bytes;
  std::uint64_t index_bytes;
  // For the whole item, since a strip's vertices start at a multiple of their stride.
  std::uint64_t gap_bytes;
};

class Builder {
 public:
  Builder(WorldState& world, FrameWriter& writer, const BuildOptions& options)
      : workers_(world.workers),
        writer_(writer),
        report_(writer.report()),
        camera_(world.scenery.coordinates.own_camera(writer.camera())),
        volume_(camera_, world.settings.isa),
        outlook_{camera_.position, world.scenery.coordinates.units, lateness(world, options)},
        in_any_order_(options.casters_only),
        list_(collect_items(world, volume_, outlook_, writer, options)),
        items_(list_.items),
        filler_(world.storage, world.workers, world.settings.isa, volume_.view(), items_,
                array(ItemArray::Queue)) {}

  void build() {
    if (items_.empty()) return;
    grant_memory();
    writer_.arena().sorting.fit(shared_words_ + own_words_);
    scratch_ = writer_.arena().sorting.words;
    const std::span<std::uint32_t> fill_order = array(ItemArray::FillOrder);
    sort_by_key(workers_, {list_.fill_keys, 0, list_.last_key, fill_order.data(),
                           array(ItemArray::Spare).data()});
    make_groups();
    order_shows_ = !in_any_order_ && (group_count_ != 0 || !all_swappable());
    fill_and_sort(fill_order);
    order_shows_ ? write_by_depth() : write_items(fill_order);
    for (const std::uint32_t index : any_scattered_ ? fill_order : fill_order.first(0)) {
      if (items_[index].route == Route::Scattered) filler_.scatter(items_[index]);
    }
    filler_.finish();
  }

 private:
  [[nodiscard]] std::span<std::uint32_t> array(ItemArray which) const {
    return writer_.arena().items.array(which).first(items_.size());
  }

  std::span<Group> groups() { return std::span(groups_).first(group_count_); }

  std::span<const std::uint32_t> by_nearness() {
    return nearest_first(workers_, writer_.arena().items, items_.size());
  }

  // Those that are yet to be written, farthest first.
  std::span<const std::uint32_t> sort_by_depth() {
    const std::span<std::uint32_t> keys = array(ItemArray::DepthKeys);
    SortJob job = {
        keys, 0xFFFFFFFF, 0, array(ItemArray::DepthOrder).data(), array(ItemArray::Spare).data(),
        0};
    for (std::uint32_t index = 0; index < items_.size(); ++index) {
      if (items_[index].written) continue;
      keys[index] = vm::depth_key(items_[index].extent.middle);
      job.least = std::min(job.least, keys[index]);
      job.most = std::max(job.most, keys[index]);
      job.order[(*job.listed)++] = index;
    }
    sort_by_key(workers_, job);
    return {job.order, job.count()};
  }

  void count_scratch(const DrawItem& item) {
    if (item.mingles) shared_words_ += scratch_words(item);
    if (needs_own_scratch(item)) own_words_ = std::max(own_words_, scratch_words(item));
  }

  // Afterwards every write fits. The vertices of strips come first, where indices can count them.
  void grant_memory() {
    std::uint64_t strip_bytes = 0;
    bool any_mesh = false;
    for (const DrawItem& item : items_) {
      DrawPlan& plan = *item.plan;
      const Needs each(item);
      report_.vertex_bytes_needed += item.particles.count * each.vertex_bytes + each.gap_bytes;
      report_.index_bytes_needed += item.particles.count * each.index_bytes;
      strip_bytes += item.particles.count * each.strip_bytes + each.gap_bytes;
      count_scratch(item);
      if (plan.mesh.empty() || std::exchange(plan.mesh_counted, true)) continue;
      report_.vertex_bytes_needed += plan.mesh.size();
      any_mesh = true;
    }
    report_.sort_bytes_needed = 4 * (shared_words_ + own_words_);

    writer_.ask_for_memory(report_.vertex_bytes_needed, report_.index_bytes_needed);
    const std::uint64_t vertex_room =
        std::min<std::uint64_t>(writer_.memory().vertices.size(), 0xFFFFFFFF * sizeof(StripVertex));
    if (report_.vertex_bytes_needed > vertex_room ||
        report_.index_bytes_needed > writer_.memory().indices.size())
      strip_bytes = leave_out_farthest(vertex_room, writer_.memory().indices.size());
    filler_.begin(writer_.memory().vertices,
                  writer_.reserve_vertices(static_cast<std::size_t>(strip_bytes)),
                  report_.vertex_bytes_needed);
    for (const DrawItem& item : any_mesh ? items_ : items_.first(0)) place_mesh(item);
  }

  // Returns the bytes of the strips' vertices that are left in.
  std::uint64_t leave_out_farthest(std::uint64_t vertex_room, std::uint64_t index_room) {
    std::uint64_t strip_bytes = 0;
    shared_words_ = own_words_ = 0;
    for (const std::uint32_t index : by_nearness()) {
      DrawItem& item = items_[index];
      DrawPlan& plan = *item.plan;
      const Needs each(item);
      const std::uint64_t fixed = each.gap_bytes + (plan.mesh_granted ? 0 : plan.mesh.size());
      std::uint64_t fits = item.particles.count;
      if (fixed + fits * each.vertex_bytes > vertex_room) {
        fits = (vertex_room - std::min(fixed, vertex_room)) / each.vertex_bytes;
        writer_.note(FrameLimit::Vertices);
      }
      if (fits * each.index_bytes > index_room) {
        fits = index_room / each.index_bytes;
        writer_.note(FrameLimit::Indices);
      }
      report_.skipped += (item.particles.count - fits) * plan.records_each;
      item.particles.count = static_cast<std::uint32_t>(fits);
      item.written = fits == 0;
      if (fits == 0) {
        item.mingles = false;
        continue;
      }
      plan.mesh_granted = true;
      count_scratch(item);
      vertex_room -= fixed + fits * each.vertex_bytes;
      index_room -= fits * each.index_bytes;
      strip_bytes += fits * each.strip_bytes + each.gap_bytes;
    }
    return strip_bytes;
  }

  void place_mesh(const DrawItem& item) {
    DrawPlan& plan = *item.plan;
    if (item.written || !std::exchange(plan.mesh_counted, false)) return;
    plan.mesh_offset = report_.vertex_bytes;
    std::memcpy(writer_.reserve_vertices(plan.mesh.size()).data(), plan.mesh.data(),
                plan.mesh.size());
  }

  [[nodiscard]] bool needs_own_scratch(const DrawItem& item) const {
    const vm::Order order = item.plan->order;
    return !in_any_order_ && !item.mingles && order != vm::Order::Any &&
           order != vm::Order::OldestFirst;
  }

  [[nodiscard]] bool needs_sorting(const DrawItem& item) const {
    return needs_own_scratch(item) && item.plan->order != vm::Order::NewestFirst;
  }

  [[nodiscard]] bool all_swappable() const {
    return std::ranges::all_of(
        items_, [&](const DrawItem& item) { return swappable(*items_[0].plan, *item.plan); });
  }

  [[nodiscard]] DepthRange sorted_depths(DepthRange depths) const {
    if (!volume_.view().perspective) return depths;
    return {std::max(depths.nearest, kNearestSorted), std::max(depths.farthest, kNearestSorted)};
  }

  // The index of the group that takes the item, if one has room. All that mingle of one drawing op
  // are of one kind.
  std::optional<std::uint8_t> join_group(const DrawItem& item) {
    const DepthRange depths = sorted_depths(item.extent.depths);
    std::optional<std::uint8_t>& index = item.plan->group;
    if (!index) {
      const HeaderBlock block = block_for(item);
      std::size_t found = 0;
      while (found < group_count_ && !join_block(groups_[found].block, block)) ++found;
      if (found == groups_.size()) return std::nullopt;
      if (found == group_count_) groups_[group_count_++] = {block, depths};
      index = static_cast<std::uint8_t>(found);
    }
    Group& group = groups_[*index];
    group.depths = hull(group.depths, depths);
    group.capacity += static_cast<std::size_t>(item.records());
    return index;
  }

  // False if there are more kinds than groups.
  bool group_all() {
    for (DrawItem& item : shared_words_ != 0 ? items_ : items_.first(0)) {
      if (!item.mingles) continue;
      const std::optional<std::uint8_t> group = join_group(item);
      if (!group) return false;
      item.group = *group;
    }
    return true;
  }

  // Those that get no place go as a whole. They are sorted by themselves if what is left allows.
  void group_nearest() {
    group_count_ = 0;
    for (const DrawItem& item : items_) item.plan->group.reset();
    shared_words_ = own_words_ = 0;
    for (const std::uint32_t index : by_nearness()) {
      DrawItem& item = items_[index];
      const std::uint64_t words = scratch_words(item);
      if (item.mingles) {
        const bool fits = shared_words_ + words + own_words_ <= scratch_.size();
        if (!fits) writer_.note(writer_.arena().sorting.limit());
        const std::optional<std::uint8_t> group = fits ? join_group(item) : std::nullopt;
        item.mingles = group.has_value();
        item.group = group.value_or(0);
      }
      if (shared_words_ + words <= scratch_.size()) count_scratch(item);
    }
  }

  void make_groups() {
    if (shared_words_ + own_words_ > scratch_.size() || !group_all()) group_nearest();
    for (Group& group : groups()) {
      group.scratch = scratch_.data();
      scratch_ = scratch_.subspan(
          static_cast<std::size_t>(scratch_words(group.block.record_stride(), group.capacity)));
    }
  }

  // A strip's length is not known until it has been drawn, so one that is not held cannot run as a
  // job. That is only slower, so it takes none of the scratch that an item needs for its own order.
  void hold_strip(DrawItem& item) {
    const std::uint64_t words = item.records() * (sizeof(StripRecord) / 4);
    if (needs_sorting(item) || words + own_words_ > scratch_.size()) return;
    item.route = Route::Held;
    item.first = static_cast<std::uint32_t>(scratch_.data() - writer_.arena().sorting.words.data());
    filler_.fill(item, {reinterpret_cast<std::byte*>(scratch_.data())});
    scratch_ = scratch_.subspan(static_cast<std::size_t>(words));
  }

  // Sorting takes one thread, so the others fill the strips meanwhile.
  void fill_and_sort(std::span<std::uint32_t> fill_order) {
    if (group_count_ == 0 && report_.index_bytes_needed == 0) return;
    const std::span<std::uint32_t> spare = array(ItemArray::Spare);
    std::size_t strip_count = 0;
    for (const std::uint32_t index : fill_order) {
      DrawItem& item = items_[index];
      if (item.kind == RecordKind::Strip) {
        spare[strip_count++] = index;
      } else if (item.mingles) {
        fill_in_group(item);
      }
    }
    filler_.finish();
    // In order of play, which the stable sort keeps among equal depths.
    for (const DrawItem& item : group_count_ != 0 ? items_ : items_.first(0)) {
      if (item.mingles && item.kind != RecordKind::Strip) groups_[item.group].list(item);
    }

    const std::span<std::uint32_t> strips = spare.first(strip_count);
    for (const std::uint32_t index : strips) {
      if (items_[index].mingles) fill_in_group(items_[index]);
    }
    for (const std::uint32_t index : strips) {
      if (!items_[index].written) hold_strip(items_[index]);
    }
    const auto sorts_early = [&](const Group& group) {
      return group.block.kind != RecordKind::Strip && !shares_sort(workers_, group.count);
    };
    filler_.finish([&] {
      for (const Group& group : groups()) {
        if (sorts_early(group)) group.sort(workers_);
      }
    });
    std::ranges::sort(strips);
    for (const std::uint32_t index : strips) {
      if (items_[index].mingles) groups_[items_[index].group].list(items_[index]);
    }
    for (const Group& group : groups()) {
      if (!sorts_early(group)) group.sort(workers_);
    }
  }

  void fill_in_group(DrawItem& item) {
    filler_.fill(item, groups_[item.group].place(item));
    item.written = true;
  }

  void write_by_depth() {
    std::array<Sequence, kMaxSequences> storage;
    for (std::size_t i = 0; i < group_count_; ++i)
      storage[i] = {groups_[i].keys(), groups_[i].order(), groups_[i].ranks()};
    storage[group_count_] = {array(ItemArray::DepthKeys).data(), sort_by_depth()};
    if (group_count_ == 1 && storage[1].order.empty())
      return write_stretch(groups_[0], groups_[0].order());

    for (std::uint32_t index = 0; index < items_.size(); ++index) {
      const DrawItem& item = items_[index];
      if (item.mingles) std::fill_n(groups_[item.group].ranks() + item.first, item.filled, index);
    }
    const std::span<const Sequence> sequences(storage.data(), group_count_ + 1);
    Interleaving merged(sequences, takes_few_calls(sequences) ? 0 : kRoughStretches);
    for (auto stretch = merged.next(); !stretch.order.empty(); stretch = merged.next()) {
      stretch.sequence == group_count_ ? write_items(stretch.order)
                                       : write_stretch(groups_[stretch.sequence], stretch.order);
    }
  }

  [[nodiscard]] bool takes_few_calls(std::span<const Sequence> sequences) const {
    std::size_t calls = 0;
    HeaderBlock latest = {.two_sided = false};  // like no other
    Interleaving merged(sequences);
    for (auto stretch = merged.next(); group_count_ != 0 && !stretch.order.empty();
         stretch = merged.next()) {
      const HeaderBlock block = stretch.sequence == group_count_
                                    ? block_for(items_[stretch.order[0]])
                                    : groups_[stretch.sequence].block;
      if (join_block(latest, block)) continue;
      latest = block;
      if (++calls > kExactCalls) return false;
    }
    return true;
  }

  // `order` is farthest first.
  void write_stretch(const Group& group, std::span<const std::uint32_t> order) {
    if (!order.empty()) write_records(group, order, group.keys()[order.back()]);
  }

  void write_records(const Group& group, std::span<const std::uint32_t> order,
                     std::uint32_t nearness) {
    if (order.empty()) return;
    const std::span<std::byte> range = writer_.open(group.block, order.size());
    filler_.gather(group.block.record_stride(), group.records(), order, range.data());
    writer_.commit(order.size(), nearness);
  }

  // Neighbours whose order does not show are taken kind by kind, to save draw calls.
  void write_items(std::span<const std::uint32_t> indices) {
    for (std::size_t first = 0; first < indices.size(); ++first) {
      DrawItem& item = items_[indices[first]];
      if (item.written) continue;
      HeaderBlock block = block_for(item);
      write_item(item);
      for (const std::uint32_t index : indices.subspan(first + 1)) {
        DrawItem& later = items_[index];
        if (!in_any_order_ && !swappable(*item.plan, *later.plan)) break;
        if (!later.written && join_block(block, later)) write_item(later);
      }
    }
  }

  void write_item(DrawItem& item) {
    item.written = true;
    const bool reorders = needs_own_scratch(item);
    item.reversed = reorders && !needs_sorting(item);
    const bool held = item.route == Route::Held;
    const bool scatters = item.kind != RecordKind::Strip && item.particles.rows != nullptr &&
                          item.plan->values == 0 && !needs_sorting(item) &&
                          (order_shows_ || item.reversed) && report_.vertex_bytes / 4 <= 0xFFFFFFFF;
    if (reorders && !held && !scatters) {
      if (scratch_words(item) <= scratch_.size()) return write_reordered(item);
      report_.unsorted += item.records();
      writer_.note(writer_.arena().sorting.limit());
    }
    const std::uint64_t most = held ? item.filled : item.records();
    if (most == 0) return;
    const std::span<std::byte> range = writer_.open(item, most);
    if (held) {
      copy_records(item,
                   reinterpret_cast<const std::byte*>(&writer_.arena().sorting.words[item.first]),
                   range.data());
    } else if (scatters) {
      item.route = Route::Scattered;
      item.first = static_cast<std::uint32_t>(report_.vertex_bytes / 4);
      item.filled = item.particles.count;
      any_scattered_ = true;
    } else {
      filler_.fill(item, {.records = range.data(), .mapped = true});
      if (item.kind == RecordKind::Strip) filler_.finish();
    }
    writer_.commit(item.filled, item.nearness());
  }

  void write_reordered(DrawItem& item) {
    Group own = {.block = block_for(item),
                 .depths = sorted_depths(item.extent.depths),
                 .capacity = static_cast<std::size_t>(item.records()),
                 .scratch = scratch_.data()};
    filler_.fill(item, own.place(item));
    filler_.finish();
    own.count = item.filled;
    const vm::Order wanted = item.plan->order;
    const std::span<std::uint32_t> order = own.order();
    wanted == vm::Order::NewestFirst ? std::iota(order.begin(), order.end(), 0U)
                                     : own.sort(workers_);
    if (wanted != vm::Order::FarthestFirst) std::reverse(order.begin(), order.end());
    write_records(own, order, item.nearness());
    filler_.finish();  // before the scratch is used again
  }

  const Workers& workers_;
  FrameWriter& writer_;
  FrameReport& report_;
  Camera camera_;
  ViewVolume volume_;
  Outlook outlook_;
  bool in_any_order_;
  ItemList list_;
  std::span<DrawItem> items_;
  std::span<std::uint32_t> scratch_;  // what no group or held item has taken
  Filler filler_;
  std::array<Group, kMaxSequences - 1> groups_;
  std::size_t group_count_ = 0;
  std::uint64_t shared_words_ = 0;  // the scratch that those that mingle need
  std::uint64_t own_words_ = 0;     // the most scratch that an item needs for its own order
  bool order_shows_ = false;        // between any two items
  bool any_scattered_ = false;
};

}  // namespace

void build_frame(WorldState& world, FrameWriter& writer, const BuildOptions& options) {
  Builder(world, writer, options).build();
  writer.finish();
}

}  // namespace mote
