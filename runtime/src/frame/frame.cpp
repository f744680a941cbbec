// Takes a Frame's memory, and gives it back.
#include <algorithm>
#include <new>

#include "runtime/src/base/errors.hpp"
#include "runtime/src/frame/writer.hpp"

namespace mote {

Frame::Frame(const FrameSettings& settings) : allocator_(settings.allocator) {
  if (!is_whole(allocator_)) return;

  constexpr std::size_t kMostItems = std::size_t{1} << 28;
  const std::size_t materials = std::min<std::size_t>(settings.max_materials, 65536);
  const std::size_t items = std::min(settings.max_layers, kMostItems);
  FrameArena arena = {vm::Region(allocator_)};
  arena.blocks = arena.storage.reserve<HeaderBlock>(std::min(settings.max_blocks, kMostItems));
  arena.materials = arena.storage.reserve<Material>(materials);
  arena.textures = arena.storage.reserve<FrameTexture>(materials);
  arena.texture_names = arena.storage.reserve<std::array<char, kTextureNameBytes>>(materials);
  arena.lights = arena.storage.reserve<PointLight>(std::min(settings.max_lights, kMostItems));
  arena.light_candidates = arena.storage.reserve<LightCandidate>(2 * arena.lights.size());
  arena.items = arena.storage.reserve<DrawItem>(items);
  arena.item_arrays = arena.storage.reserve<std::uint32_t>(kItemArrays * items);
  arena.sorting = arena.storage.reserve<std::uint32_t>(
      std::min<std::size_t>(settings.sort_bytes / 4, 0xFFFFFFFF));
  void* block = arena.storage.failed() ? nullptr : vm::allocate(allocator_, sizeof(FrameArena));
  if (block != nullptr) arena_ = new (block) FrameArena(std::move(arena));
}

Status Frame::status() const {
  if (!is_whole(allocator_)) return kHalfAnAllocator;
  if (arena_ == nullptr)
    return Error{
        ErrorCode::OutOfMemory,
        "the allocator refused the frame's memory, or did not give it on a 64-byte boundary"};
  return {};
}

Frame::~Frame() {
  if (arena_ == nullptr) return;
  arena_->~FrameArena();
  vm::release(allocator_, arena_, sizeof(FrameArena));
}

}  // namespace mote
