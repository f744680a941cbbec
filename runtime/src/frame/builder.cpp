#include "runtime/src/frame/builder.hpp"

#include <algorithm>

#include "runtime/src/frame/depth_sort.hpp"
#include "runtime/src/frame/grant.hpp"
#include "runtime/src/frame/interleaving.hpp"
#include "runtime/src/frame/record_writer.hpp"

namespace mote {
namespace {

// Kinds that cannot share a draw call are merged exactly if that takes up to this many calls.
// Otherwise each is cut into stretches.
constexpr std::size_t kExactCalls = 256;
constexpr std::size_t kRoughStretches = 32;

float lateness(const WorldState& world, const BuildOptions& options) {
  if (world.settings.tick == 0) return 0;
  const float blend =
      options.blend.value_or(static_cast<float>(world.pending / world.settings.tick));
  return blend < 1 ? 1 - std::max(blend, 0.0F) : 0;
}

bool all_swappable(std::span<const DrawItem> items) {
  return std::ranges::all_of(
      items, [&](const DrawItem& item) { return swappable(*items[0].plan, *item.plan); });
}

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

bool takes_few_calls(std::span<const DrawItem> items, std::span<const Group> groups,
                     std::span<const Sequence> sequences) {
  std::size_t calls = 0;
  HeaderBlock latest = {.two_sided = false};  // like no other
  Interleaving merged(sequences);
  for (auto stretch = merged.next(); !groups.empty() && !stretch.order.empty();
       stretch = merged.next()) {
    const HeaderBlock block = stretch.sequence == groups.size() ? block_for(items[stretch.order[0]])
                                                                : groups[stretch.sequence].block;
    if (join_block(latest, block)) continue;
    latest = block;
    if (++calls > kExactCalls) return false;
  }
  return true;
}

void write_by_depth(const Build& build, std::span<DrawItem> items, std::span<Group> groups,
                    RecordWriter& records) {
  std::array<Sequence, kMaxSequences> storage;
  for (std::size_t i = 0; i < groups.size(); ++i)
    storage[i] = {groups[i].keys(), groups[i].order(), groups[i].ranks()};
  storage[groups.size()] = whole_items(build, items);
  if (groups.size() == 1 && storage[1].order.empty())
    return records.write_stretch(groups[0], groups[0].order());

  for (std::uint32_t index = 0; index < items.size(); ++index) {
    const DrawItem& item = items[index];
    if (item.mingles) std::fill_n(groups[item.group].ranks() + item.first, item.filled, index);
  }
  const std::span<const Sequence> sequences(storage.data(), groups.size() + 1);
  Interleaving merged(sequences, takes_few_calls(items, groups, sequences) ? 0 : kRoughStretches);
  for (auto stretch = merged.next(); !stretch.order.empty(); stretch = merged.next()) {
    stretch.sequence == groups.size()
        ? records.write_items(stretch.order)
        : records.write_stretch(groups[stretch.sequence], stretch.order);
  }
}

void write_band(const Build& build, const ItemList& band, const ScratchNeed& need) {
  const ItemArrays& arrays = build.writer.arena().items;
  const std::span<std::uint32_t> fill_order =
      arrays.array(ItemArray::FillOrder).first(band.items.size());
  sort_by_key(build.workers, {band.fill_keys, 0, band.last_key, fill_order.data(),
                              arrays.array(ItemArray::Spare).data()});
  Groups groups(build, band.items, need);
  const bool order_shows =
      !build.options.casters_only && (!groups.all().empty() || !all_swappable(band.items));
  groups.fill_and_sort(fill_order);
  RecordWriter records(build, band.items, groups.scratch(), order_shows);
  order_shows ? write_by_depth(build, band.items, groups.all(), records)
              : records.write_items(fill_order);
  records.finish(fill_order);
}

}  // namespace

void build_frame(WorldState& world, FrameWriter& writer, const BuildOptions& options) {
  const Camera camera = world.scenery.coordinates.own_camera(writer.camera());
  const ViewVolume volume(camera, world.settings.isa);
  const Outlook outlook = {camera.position, world.scenery.coordinates.units,
                           lateness(world, options)};
  ItemList list = collect_items(world, volume, outlook, writer, options);
  if (!list.items.empty()) {
    const Grant grant = grant_memory(world.workers, writer, list.items);
    writer.arena().sorting.fit(grant.scratch.words());
    Filler filler(world.storage, world.workers, world.settings.isa, volume.view(), list.items,
                  writer.arena().items.array(ItemArray::Queue));
    filler.begin(writer.memory().vertices, grant.strip_vertices,
                 writer.report().vertex_bytes_needed);
    const Build build = {world.workers, writer, filler, volume.view(), options};
    while (!list.items.empty()) write_band(build, list.take_band(), grant.scratch);
  }
  writer.finish();
}

}  // namespace mote
