// Writes whole items, and stretches of sorted records, to the frame's next blocks.
#pragma once

#include "runtime/src/frame/groups.hpp"

namespace mote {

class RecordWriter {
 public:
  // `order_shows` if it does between any two of the items.
  RecordWriter(const Build& build, std::span<DrawItem> items, std::span<std::uint32_t> scratch,
               bool order_shows)
      : build_(build), items_(items), scratch_(scratch), order_shows_(order_shows) {}

  // Those that are yet to be written. Where their order does not show they are taken kind by kind.
  void write_items(std::span<const std::uint32_t> indices) { write_items(indices, order_shows_); }
  // The same, but each kind takes one call, even where that shows.
  void write_by_kind(std::span<const std::uint32_t> indices) { write_items(indices, false); }
  // `order` is farthest first.
  void write_stretch(const Group& group, std::span<const std::uint32_t> order);
  // Afterwards all the records are in place, and the scratch is free.
  void finish(std::span<const std::uint32_t> fill_order);

 private:
  void write_items(std::span<const std::uint32_t> indices, bool keeps_order);
  void write_records(const Group& group, std::span<const std::uint32_t> order,
                     std::uint32_t nearness);
  void write_item(DrawItem& item);
  void write_reordered(DrawItem& item);

  const Build& build_;
  std::span<DrawItem> items_;
  std::span<std::uint32_t> scratch_;
  bool order_shows_;
  bool any_scattered_ = false;
};

}  // namespace mote
