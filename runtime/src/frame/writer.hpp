// Fills in a Frame: its lists, its header blocks, and the ranges of mapped memory that they name.
#pragma once

#include "runtime/src/frame/items.hpp"
#include "runtime/src/frame/lights.hpp"

namespace mote {

inline constexpr std::size_t kTextureNameBytes = 128;

// The arrays that have an entry for each item.
enum class ItemArray : std::uint8_t { FillKeys, FillOrder, DepthKeys, DepthOrder, Spare, Queue };
inline constexpr std::size_t kItemArrays = 6;

struct FrameArena {
  vm::Region storage;
  std::span<HeaderBlock> blocks;
  std::span<Material> materials;
  std::span<FrameTexture> textures;
  std::span<std::array<char, kTextureNameBytes>> texture_names;
  std::span<PointLight> lights;
  std::span<LightCandidate> light_candidates;
  std::span<DrawItem> items;
  std::span<std::uint32_t> item_arrays;
  std::span<std::uint32_t> sorting;

  [[nodiscard]] std::span<std::uint32_t> item_list(ItemArray which) const {
    return item_arrays.subspan(static_cast<std::size_t>(which) * items.size(), items.size());
  }
};

// A header block with no range yet, for the item's records.
HeaderBlock block_for(const DrawItem& item);

// Whether `more` differs from `block` in nothing but textures, for which it has room. If so, adds
// them.
bool join_block(HeaderBlock& block, const HeaderBlock& more);
// The same for the block of an item.
bool join_block(HeaderBlock& block, const DrawItem& more);

class FrameWriter {
 public:
  // Empties `frame`.
  FrameWriter(Frame& frame, const Camera& camera, const Axes& axes, const FrameMemory& memory);

  [[nodiscard]] const FrameArena& arena() const { return arena_; }
  [[nodiscard]] const Camera& camera() const { return frame_.camera_; }
  [[nodiscard]] const FrameMemory& memory() const { return memory_; }
  FrameReport& report() { return frame_.report_; }

  // Sets the plan's `material` and `texture`. False if there is no room.
  bool list_materials(DrawPlan& plan);
  void set_depths(const DepthRange& depths) { frame_.depths_ = depths; }
  // It must fit.
  void add_light(PointLight light);

  // The next bytes of the vertex memory, for what records refer to. They must fit.
  std::span<std::byte> reserve_vertices(std::size_t bytes);

  // Starts a block like `wanted`, unless the latest one serves, and returns the room for `records`
  // more in it. That is empty if the frame has no more blocks, and the records count as skipped.
  std::span<std::byte> open(const HeaderBlock& wanted, std::uint64_t records);
  std::span<std::byte> open(const DrawItem& item, std::uint64_t records);
  // Adds what has been written there to the block, which is dropped if it is still empty.
  void commit(std::size_t records);

 private:
  [[nodiscard]] std::span<std::byte> extend(std::uint64_t records) const;

  Frame& frame_;
  const FrameArena& arena_;
  FrameMemory memory_;
  float units_;  // in a metre
};

}  // namespace mote
