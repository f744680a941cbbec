#include "runtime/src/frame/shortage.hpp"

#include "runtime/src/frame/depth_sort.hpp"
#include "runtime/src/frame/keep_greatest.hpp"

namespace mote {
namespace {

void move_item(const ItemArrays& items, std::size_t from, std::size_t to) {
  const std::span<std::uint32_t> keys = items.array(ItemArray::FillKeys);
  items.list[to] = items.list[from];
  keys[to] = keys[from];
}

}  // namespace

std::span<const std::uint32_t> nearest_first(const Workers& workers, const ItemArrays& arrays,
                                             std::span<const DrawItem> items) {
  if (items.empty()) return {};
  const std::span<std::uint32_t> keys = arrays.array(ItemArray::DepthKeys).first(items.size());
  const std::span<std::uint32_t> order = arrays.array(ItemArray::DepthOrder).first(items.size());
  for (std::size_t index = 0; index < items.size(); ++index) keys[index] = ~items[index].nearness();
  const auto [least, most] = std::ranges::minmax(keys);
  sort_by_key(workers, {keys, least, most, order.data(), arrays.array(ItemArray::Spare).data()});
  return order;
}

std::size_t fit_items(FrameWriter& writer, std::size_t count) {
  Growing<ItemArrays>& items = writer.arena().items;
  if (items.fit(count)) return count;
  writer.note(items.limit());
  const std::span<std::uint32_t> keys = items.array(ItemArray::DepthKeys).first(count);
  std::ranges::transform(items.list.first(count), keys.begin(), &DrawItem::nearness);
  keep_greatest(
      keys, items.array(ItemArray::Spare), items.holds(),
      [&](std::size_t from, std::size_t to) { move_item(items, from, to); },
      [&](std::size_t index) { writer.report().skipped += items.list[index].records(); });
  return items.holds();
}

std::size_t fit_materials(const Workers& workers, FrameWriter& writer, std::size_t count,
                          std::uint64_t build, const ShownTints& tints) {
  const ItemArrays& items = writer.arena().items;
  writer.forget_materials();
  for (const std::uint32_t index : nearest_first(workers, items, items.list.first(count))) {
    DrawItem& item = items.list[index];
    DrawPlan& plan = *item.plan;
    if (std::exchange(plan.build, build) != build) plan.listed = writer.list_materials(plan);
    item.written = !plan.listed || (item.particles.tint != TintSource::None &&
                                    !writer.list_tint(item, tints.of(item.particles)));
  }
  std::size_t kept = 0;
  for (std::size_t index = 0; index < count; ++index) {
    if (!items.list[index].written) {
      move_item(items, index, kept++);
    } else {
      writer.report().skipped += items.list[index].records();
    }
  }
  return kept;
}

}  // namespace mote
