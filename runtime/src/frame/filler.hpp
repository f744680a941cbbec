// Runs the draw streams of a frame's items, and copies sorted records to their places, sharing both
// among the world's threads. Items of one drawing op whose records follow each other run together.
#pragma once

#include "runtime/src/frame/gather.hpp"
#include "runtime/src/frame/items.hpp"

namespace mote {

// Where an item's records and keys go.
struct FillRange {
  std::byte* records = nullptr;   // with room for as many as it may have; null to scatter them
  std::uint32_t* keys = nullptr;  // null unless they are to be sorted
  DepthRange depths;              // of the keys
  bool mapped = false;            // nothing will read them
};

// Copies an item's `filled` records, in its order.
void copy_records(const DrawItem& item, const std::byte* from, std::byte* to);

class Filler {
 public:
  // `queue` has an entry for each item.
  Filler(const Storage& storage, const Workers& workers, Isa isa, const vm::View& view,
         std::span<DrawItem> items, std::span<std::uint32_t> queue, bool any_tinted)
      : storage_(storage),
        workers_(workers),
        isa_(isa),
        view_(view),
        items_(items),
        queue_(queue),
        any_tinted_(any_tinted) {}

  // `strip_vertices` is the part of `vertices` that has room for those of every item.
  void begin(std::span<std::byte> vertices, std::span<std::byte> strip_vertices,
             std::uint64_t frame_bytes);

  // The records are there once `finish` has been called. Only then is it known how many a strip
  // has: its `filled` is set, and its `first` moves down over what the items before it left unused.
  void fill(DrawItem& item, const FillRange& range);
  // The same for an item of that route.
  void scatter(DrawItem& item) { fill(item, {}); }
  // Likewise, copies the records that `order` names to `out`, in sequence.
  void gather(std::size_t stride, const std::byte* records, std::span<const std::uint32_t> order,
              std::byte* out);
  void finish() { finish(nullptr, nullptr); }
  // The same, and one of the threads calls `task()` meanwhile. That may not share work itself.
  template <class Task>
  void finish(const Task& task) {
    finish([](const void* own) { (*static_cast<const Task*>(own))(); }, &task);
  }

 private:
  // One run of a draw stream, for some of the queue's items or for a piece of a large one.
  struct Run {
    FillRange range;
    std::span<const std::uint32_t> items;
    std::size_t strip_offset;  // bytes to its first vertex
    std::uint32_t lanes;
    vm::Block piece;  // its first page, or None
  };
  // A kernel may read a vector's length past the last lane.
  using MaterialRow = std::array<std::uint32_t, vm::kMaxPageLanes + vm::kRowAlign>;

  Run& add_run(std::uint32_t item, const FillRange& range);
  [[nodiscard]] std::byte* place_of(const DrawItem& item) const {
    return &vertices_[std::size_t{4} * item.first];
  }
  void finish(void (*task)(const void* user), const void* user);
  void finish_gathers();
  void cut(std::uint32_t index, FillRange range);
  const std::uint32_t* spread_materials(const Run& run, MaterialRow& row) const;
  void run(Worker& worker, const Run& run, const Run* next) const;
  [[nodiscard]] std::span<const std::byte> prefetch(const Run& run) const;

  const Storage& storage_;
  const Workers& workers_;
  Isa isa_;
  vm::View view_;
  std::span<DrawItem> items_;
  std::span<std::uint32_t> queue_;
  bool any_tinted_;
  std::span<std::byte> vertices_;
  std::size_t queued_ = 0;
  bool uncached_ = false;
  bool uncached_gathers_ = false;
  std::span<std::byte> strip_vertices_;
  std::size_t strip_bytes_used_ = 0;

  std::array<Run, 256> runs_;
  std::size_t run_count_ = 0;
  DrawLanes lanes_;                     // of the last run, if it may take more
  const std::byte* run_end_ = nullptr;  // of its records
  std::array<Gather, 256> gathers_;
  std::size_t gather_count_ = 0;
};

}  // namespace mote
