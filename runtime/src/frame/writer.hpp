// Fills in a Frame: its lists, its header blocks, and the ranges of mapped memory that they name.
#pragma once

#include "runtime/src/frame/arena.hpp"
#include "runtime/src/frame/tints.hpp"

namespace mote {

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
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;
  ~FrameWriter() = default;

  [[nodiscard]] FrameArena& arena() const { return arena_; }
  [[nodiscard]] const Camera& camera() const { return frame_.camera_; }
  [[nodiscard]] const FrameMemory& memory() const { return memory_; }
  FrameReport& report() { return frame_.report_; }
  void note(FrameLimit limit) { report().limits_met |= 1U << static_cast<unsigned>(limit); }

  // Sets the plan's `material`, `textures` and `program`. False if there is no room.
  bool list_materials(DrawPlan& plan);
  // Gives the item copies of its plan's materials, which are listed. False if there is no room.
  bool list_tint(DrawItem& item, const glm::vec4& tint);
  // Empties the lists of materials, textures and programs.
  void forget_materials();
  void set_depths(const DepthRange& depths) { frame_.depths_ = depths; }
  // It must fit.
  void add_light(PointLight light);

  // Asks the memory's host for what is lacking. Nothing may have been written yet.
  void ask_for_memory(std::uint64_t vertex_bytes, std::uint64_t index_bytes);
  // The next bytes of the vertex memory, for what records refer to. They must fit.
  std::span<std::byte> reserve_vertices(std::size_t bytes);

  // Starts a block like `wanted`, unless the latest one serves, and returns the room for `records`
  // more in it. The frame must have its arena.
  std::span<std::byte> open(const HeaderBlock& wanted, std::uint64_t records);
  std::span<std::byte> open(const DrawItem& item, std::uint64_t records);
  // Adds what has been written there to the block, which is dropped if it is still empty.
  // `nearness` is the depth key of the nearest record.
  void commit(std::size_t records, std::uint32_t nearness);
  // The latest block takes no more records, so something else may follow them.
  void close_block() { closed_ = report().blocks; }
  // After the last block.
  void finish();

 private:
  bool fit_materials(std::size_t count);
  std::optional<std::uint16_t> list_texture(const vm::NamedImage& named);
  bool list_program(DrawPlan& plan);
  [[nodiscard]] Material as_listed(Material material, const DrawPlan& plan) const;
  void fit_blocks();
  [[nodiscard]] std::span<std::byte> extend(std::uint64_t records) const;

  Frame& frame_;
  FrameArena no_arena_;
  FrameArena& arena_;
  FrameMemory memory_;
  float units_;             // in a metre
  std::size_t closed_ = 0;  // so many of the first blocks can take no more records
  TintedMaterials tinted_;
};

}  // namespace mote
