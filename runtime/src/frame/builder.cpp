#include "runtime/src/frame/builder.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "runtime/src/frame/depth_sort.hpp"
#include "runtime/src/frame/draw_stream.hpp"
#include "runtime/src/frame/filler.hpp"
#include "runtime/src/frame/interleaving.hpp"

namespace mote {
namespace {

// Kinds that cannot share a draw call are merged exactly if that takes up to this many calls.
// Otherwise each is cut into stretches.
constexpr std::size_t kExactCalls = 256;
constexpr std::size_t kRoughStretches = 32;

// Perspective depths nearer than this count as equal, which keeps the keys short.
constexpr float kNearestSorted = 1.0F / 64;

constexpr std::uint64_t scratch_words(RecordKind kind, std::uint64_t records) {
  return records * (record_bytes(kind) / 4 + 3);
}

float lateness(const WorldState& world, const BuildOptions& options) {
  if (world.settings.tick == 0) return 0;
  const float blend =
      options.blend.value_or(static_cast<float>(world.pending / world.settings.tick));
  return blend < 1 ? 1 - std::max(blend, 0.0F) : 0;
}

// Records in scratch, with their keys and order.
struct Group {
  HeaderBlock block;
  DepthRange depths;
  std::size_t capacity = 0;
  std::uint32_t* scratch = nullptr;  // the records, keys, order and spare
  std::size_t count = 0;

  [[nodiscard]] std::byte* records() const { return reinterpret_cast<std::byte*>(scratch); }
  [[nodiscard]] std::uint32_t* keys() const {
    return scratch + capacity * (record_bytes(block.kind) / 4);
  }
  [[nodiscard]] std::span<std::uint32_t> order() const { return {keys() + capacity, count}; }

  // Each record's layer. They take the place of the spare once the sort is done.
  [[nodiscard]] std::uint32_t* ranks() const { return keys() + 2 * capacity; }
  void sort(const Workers& workers) const {
    sort_by_key(workers, {{keys(), count},
                          vm::depth_key(depths.farthest),
                          vm::depth_key(depths.nearest),
                          order().data(),
                          keys() + 2 * capacity});
  }
};

class Builder {
 public:
  Builder(WorldState& world, FrameWriter& writer, const BuildOptions& options)
      : world_(world),
        writer_(writer),
        report_(writer.report()),
        camera_(world.coordinates.own_camera(writer.camera())),
        volume_(camera_),
        outlook_{camera_.position, world.coordinates.units, lateness(world, options)},
        in_any_order_(options.casters_only),
        layers_(collect_layers(world, volume_, outlook_, writer, options)),
        scratch_(writer.arena().sorting),
        filler_(world, volume_.view(), outlook_) {}

  void build() {
    std::span<std::uint32_t> by_depth = sort_layers();
    grant_memory(by_depth);
    for (Layer& layer : layers_) place_mesh(layer);
    sort_groups();

    const auto end = std::remove_if(by_depth.begin(), by_depth.end(),
                                    [&](std::uint32_t index) { return layers_[index].written; });
    std::array<Sequence, kMaxSequences> storage;
    for (std::size_t i = 0; i < group_count_; ++i)
      storage[i] = {groups_[i].keys(), groups_[i].order(), groups_[i].ranks()};
    storage[group_count_] = {writer_.arena().layer_sorting.data(), {by_depth.begin(), end}};
    const std::span<const Sequence> sequences(storage.data(), group_count_ + 1);
    Interleaving merged(sequences, takes_few_calls(sequences) ? 0 : kRoughStretches);
    for (auto stretch = merged.next(); !stretch.order.empty(); stretch = merged.next()) {
      stretch.sequence == group_count_ ? write_layers(stretch.order)
                                       : write_records(groups_[stretch.sequence], stretch.order);
    }
    filler_.finish();
  }

 private:
  std::span<std::uint32_t> sort_layers() {
    const std::size_t count = layers_.size();
    const std::span<std::uint32_t> keys = writer_.arena().layer_sorting.first(count);
    if (count == 0) return {};
    std::ranges::transform(layers_, keys.begin(),
                           [](const Layer& layer) { return vm::depth_key(layer.extent.middle); });
    const auto [least, most] = std::ranges::minmax(keys);
    sort_by_key(world_.workers, {keys, least, most, keys.data() + count, keys.data() + 2 * count});
    return {keys.data() + count, count};
  }

  // Afterwards every write fits. The vertices of strips come first, where indices can count them.
  void grant_memory(std::span<const std::uint32_t> by_depth) {
    std::uint64_t vertex_room =
        std::min<std::uint64_t>(writer_.memory().vertices.size(), 0xFFFFFFFF * sizeof(StripVertex));
    std::uint64_t index_room = writer_.memory().indices.size();
    std::uint64_t strip_bytes = 0;
    for (std::size_t left = by_depth.size(); left != 0; --left) {
      Layer& layer = layers_[by_depth[left - 1]];
      DrawPlan& plan = *layer.plan;
      const std::uint64_t for_records = std::uint64_t{plan.records_each} * record_bytes(layer.kind);
      const std::uint64_t indices_each = layer.kind == RecordKind::Strip ? for_records : 0;
      const std::uint64_t vertices_each =
          for_records - indices_each + plan.vertices_each * sizeof(StripVertex);
      const std::uint64_t mesh = plan.mesh_granted ? 0 : plan.mesh.size();
      report_.vertex_bytes_needed +=
          layer.particles.count * vertices_each +
          (std::exchange(plan.mesh_counted, true) ? 0 : plan.mesh.size());
      report_.index_bytes_needed += layer.particles.count * indices_each;
      if (layer.mingles) shared_words_needed_ += scratch_words(layer.kind, layer.records());
      if (needs_own_scratch(layer))
        own_words_needed_ = std::max(own_words_needed_, scratch_words(layer.kind, layer.records()));

      std::uint64_t fits = layer.particles.count;
      if (mesh + fits * vertices_each > vertex_room)
        fits = (vertex_room - std::min(mesh, vertex_room)) / vertices_each;
      if (fits * indices_each > index_room) fits = index_room / indices_each;
      report_.skipped += (layer.particles.count - fits) * plan.records_each;
      layer.particles.count = fits;
      layer.written = fits == 0;
      if (fits == 0) continue;
      plan.mesh_granted = true;
      vertex_room -= mesh + fits * vertices_each;
      index_room -= fits * indices_each;
      strip_bytes += fits * plan.vertices_each * sizeof(StripVertex);
    }
    report_.sort_bytes_needed = 4 * (shared_words_needed_ + own_words_needed_);
    filler_.begin(writer_.reserve_vertices(static_cast<std::size_t>(strip_bytes)),
                  report_.vertex_bytes_needed);
  }

  void place_mesh(const Layer& layer) {
    DrawPlan& plan = *layer.plan;
    if (plan.mesh.empty() || !std::exchange(plan.mesh_granted, false)) return;
    plan.mesh_offset = report_.vertex_bytes;
    std::memcpy(writer_.reserve_vertices(plan.mesh.size()).data(), plan.mesh.data(),
                plan.mesh.size());
  }

  [[nodiscard]] bool needs_own_scratch(const Layer& layer) const {
    const vm::Order order = layer.plan->look->order;
    return !in_any_order_ && !layer.mingles && order != vm::Order::Any &&
           order != vm::Order::OldestFirst;
  }

  [[nodiscard]] DepthRange sorted_depths(DepthRange depths) const {
    if (!volume_.view().perspective) return depths;
    return {std::max(depths.nearest, kNearestSorted), std::max(depths.farthest, kNearestSorted)};
  }

  // The index of the group that takes the layer, if one has room.
  std::optional<std::uint8_t> join_group(const Layer& layer) {
    const HeaderBlock block = block_for(layer);
    std::size_t found = 0;
    while (found < group_count_ && !join_block(groups_[found].block, block)) ++found;
    if (found == groups_.size()) return std::nullopt;
    const DepthRange depths = sorted_depths(layer.extent.depths);
    if (found == group_count_) groups_[group_count_++] = {block, depths};
    groups_[found].depths = hull(groups_[found].depths, depths);
    groups_[found].capacity += static_cast<std::size_t>(layer.records());
    return static_cast<std::uint8_t>(found);
  }

  // Layers fill their groups in order of play, which the stable sort keeps among equal depths.
  void sort_groups() {
    std::uint64_t room = scratch_.size();
    for (Layer& layer : layers_) {
      if (!layer.mingles || layer.written) continue;
      const std::uint64_t words = scratch_words(layer.kind, layer.records());
      const std::optional<std::uint8_t> group = words <= room ? join_group(layer) : std::nullopt;
      layer.mingles = group.has_value();
      layer.group = group.value_or(0);
      if (group) room -= words;
    }
    const std::span<Group> groups(groups_.data(), group_count_);
    for (Group& group : groups) {
      group.scratch = scratch_.data();
      scratch_ = scratch_.subspan(
          static_cast<std::size_t>(scratch_words(group.block.kind, group.capacity)));
    }
    for (Layer& layer : layers_) {
      if (layer.mingles && !layer.written) fill_group(layer, groups[layer.group]);
    }
    filler_.finish();
    for (const Group& group : groups) group.sort(world_.workers);
    for (std::uint32_t index = 0; index < layers_.size(); ++index) {
      const Layer& layer = layers_[index];
      if (layer.mingles)
        std::fill_n(groups_[layer.group].ranks() + layer.first, layer.filled, index);
    }
  }

  void fill_group(Layer& layer, Group& group) {
    const std::size_t bytes = record_bytes(layer.kind);
    layer.first = group.count;
    layer.filled = filler_.fill(layer, {{group.records() + group.count * bytes,
                                         static_cast<std::size_t>(layer.records()) * bytes},
                                        group.keys() + group.count,
                                        group.depths});
    layer.written = true;
    group.count += layer.filled;
  }

  [[nodiscard]] bool takes_few_calls(std::span<const Sequence> sequences) const {
    std::size_t calls = 0;
    HeaderBlock latest = {.two_sided = false};  // like no other
    Interleaving merged(sequences);
    for (auto stretch = merged.next(); group_count_ != 0 && !stretch.order.empty();
         stretch = merged.next()) {
      const HeaderBlock block = stretch.sequence == group_count_
                                    ? block_for(layers_[stretch.order[0]])
                                    : groups_[stretch.sequence].block;
      if (join_block(latest, block)) continue;
      latest = block;
      if (++calls > kExactCalls) return false;
    }
    return true;
  }

  void write_records(const Group& group, std::span<const std::uint32_t> order) {
    const std::span<std::byte> range = writer_.open(group.block, order.size());
    if (range.empty()) return;
    gather_records(world_.workers, group.block.kind, group.records(), order, range.data());
    writer_.commit(order.size());
  }

  // Neighbours whose order does not show are taken kind by kind, to save draw calls.
  void write_layers(std::span<const std::uint32_t> indices) {
    for (std::size_t first = 0; first < indices.size(); ++first) {
      Layer& layer = layers_[indices[first]];
      if (layer.written) continue;
      HeaderBlock block = block_for(layer);
      write_layer(layer);
      for (const std::uint32_t index : indices.subspan(first + 1)) {
        Layer& later = layers_[index];
        if (!in_any_order_ && !swappable(*layer.plan, *later.plan)) break;
        if (!later.written && join_block(block, block_for(later))) write_layer(later);
      }
    }
  }

  void write_layer(Layer& layer) {
    if (needs_own_scratch(layer)) {
      if (scratch_words(layer.kind, layer.records()) <= scratch_.size())
        return write_reordered(layer);
      report_.unsorted += layer.records();
    }
    layer.written = true;
    const std::span<std::byte> range = writer_.open(block_for(layer), layer.records());
    if (!range.empty()) writer_.commit(filler_.fill(layer, {range}));
  }

  void write_reordered(Layer& layer) {
    Group own = {.block = block_for(layer),
                 .depths = sorted_depths(layer.extent.depths),
                 .capacity = static_cast<std::size_t>(layer.records()),
                 .scratch = scratch_.data()};
    fill_group(layer, own);
    filler_.finish();
    const vm::Order wanted = layer.plan->look->order;
    const std::span<std::uint32_t> order = own.order();
    wanted == vm::Order::NewestFirst ? std::iota(order.begin(), order.end(), 0U)
                                     : own.sort(world_.workers);
    if (wanted != vm::Order::FarthestFirst) std::reverse(order.begin(), order.end());
    if (!order.empty()) write_records(own, order);
  }

  WorldState& world_;
  FrameWriter& writer_;
  FrameReport& report_;
  Camera camera_;
  ViewVolume volume_;
  Outlook outlook_;
  bool in_any_order_;
  std::span<Layer> layers_;
  std::span<std::uint32_t> scratch_;  // what no group has taken
  Filler filler_;
  std::array<Group, kMaxSequences - 1> groups_;
  std::size_t group_count_ = 0;

  std::uint64_t shared_words_needed_ = 0;
  std::uint64_t own_words_needed_ = 0;
};

}  // namespace

void build_frame(WorldState& world, FrameWriter& writer, const BuildOptions& options) {
  Builder(world, writer, options).build();
}

}  // namespace mote
