// Plans a band's draw calls where kinds that cannot share one interleave. Each kind keeps its own
// order. It is cut into batches, which are merged where that shows least.
#pragma once

#include "runtime/src/frame/clutter.hpp"
#include "runtime/src/frame/groups.hpp"
#include "runtime/src/frame/interleaving.hpp"

namespace mote {

inline constexpr std::size_t kMaxKinds = 128;
inline constexpr std::size_t kMaxBatches = 512;
static_assert(kMaxGroups < kMaxKinds);

// All that one draw call could take.
struct Kind {
  HeaderBlock block;
  Sequence sorted;         // the records of the group that has its index, if any
  Sequence whole;          // items
  std::uint8_t blend = 0;  // the first kind that has its blend function
  // Its batches as they were first cut, in the room's `limits` and `clutter`.
  std::uint16_t first_cut = 0;
  std::uint16_t cuts = 0;
};

// What a kind has left that is due before `limit`.
struct DrawBatch {
  Turn limit = 0;
  std::uint32_t sorted = 0;  // how many of its group's records that is
  std::uint16_t kind = 0;
  std::uint16_t clutter = 0;
  float cost = 0;  // of joining the last of its kind, when that was last worked out
};

// A frame's scratch for the order of one band.
struct OrderRoom {
  std::array<Group, kMaxGroups> groups;
  std::array<Sequence, 2 * kMaxKinds> sequences;
  std::array<Kind, kMaxKinds> kinds;
  std::array<DrawBatch, kMaxBatches> batches;
  std::array<Turn, kMaxBatches> limits;
  std::array<Clutter, kMaxBatches> clutter;
  std::array<float, kMaxBatches> costs;
};

class Batches {
 public:
  // The groups have their ranks. `whole` has the items that are in none. With `apart` those are
  // all of one kind, and so keep their order among themselves.
  Batches(const Build& build, std::span<DrawItem> items, std::span<const Group> groups,
          const Sequence& whole, bool apart);

  // Cuts wherever the kind changes. False if that is too often.
  bool cut_exactly();
  // Cuts the depths into slices, in each of which every kind has one batch. There must be a record.
  void cut_roughly();
  // Finds the batches' clutter, from every record or from a sample.
  void weigh(bool every_record);
  // Merges all that clash with nothing on the way.
  void merge_freely();
  // Merges until at most so many are left, or one of each kind. With a pass, only its batches
  // count.
  void merge_down_to(std::size_t most, std::optional<Pass> pass = {});

  [[nodiscard]] std::span<Kind> kinds() const { return std::span(room_.kinds).first(kind_count_); }
  [[nodiscard]] std::span<const DrawBatch> list() const {
    return std::span(room_.batches).first(count_);
  }

 private:
  class Merger;

  std::uint8_t kind_for(const DrawItem& item);
  void share_out(bool apart);
  bool cut(std::span<const Turn> slice_ends);
  [[nodiscard]] const DrawItem* most_striking(const Sequence& longest) const;
  [[nodiscard]] std::size_t cut_of(const Kind& kind, Turn turn) const;
  void weigh_item(std::uint32_t index, float times, bool every_record);

  const Build& build_;
  OrderRoom& room_;
  std::span<DrawItem> items_;
  Sequence whole_;
  float zoom_;
  std::size_t kind_count_ = 0;
  std::size_t count_ = 0;
};

}  // namespace mote
