// Fills in a Frame: its lists, its header blocks, and the ranges of mapped memory that they name.
#pragma once

#include "runtime/src/frame/layers.hpp"

namespace mote {

inline constexpr std::size_t kTextureNameBytes = 128;

struct FrameArena {
  vm::Region storage;
  std::span<HeaderBlock> blocks;
  std::span<Material> materials;
  std::span<FrameTexture> textures;
  std::span<std::array<char, kTextureNameBytes>> texture_names;
  std::span<PointLight> lights;
  std::span<Layer> layers;
  std::span<std::uint32_t> layer_sorting;  // three for each layer
  std::span<std::uint32_t> sorting;
};

// A header block with no range yet, for the layer's records.
HeaderBlock block_for(const Layer& layer);

// Whether `more` differs from `block` in nothing but textures, for which it has room. If so, adds
// them.
bool join_block(HeaderBlock& block, const HeaderBlock& more);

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
  void add_depths(const DepthRange& depths);
  // Keeps the strongest.
  void add_light(const PointLight& light);
  void finish_lights();

  // The next bytes of the vertex memory, for what records refer to. They must fit.
  std::span<std::byte> reserve_vertices(std::size_t bytes);

  // Starts a block like `wanted`, unless the latest one serves, and returns the room for `records`
  // more in it. That is empty if the frame has no more blocks, and the records count as skipped.
  std::span<std::byte> open(const HeaderBlock& wanted, std::uint64_t records);
  // Adds what has been written there to the block, which is dropped if it is still empty.
  void commit(std::size_t records);

 private:
  Frame& frame_;
  const FrameArena& arena_;
  FrameMemory memory_;
  float units_;  // in a metre
  bool has_depths_ = false;
};

}  // namespace mote
