// The memory that a Frame owns: its lists and its scratch, each of a size that is stated or grows.
#pragma once

#include <algorithm>
#include <cstring>

#include "runtime/src/frame/items.hpp"

namespace mote {

// A list that may lose entries takes some more than it holds before it chooses among them, so that
// choosing costs a constant time for each.
constexpr std::size_t with_slack(std::size_t holds) { return holds + holds / 8 + 1; }

template <class T>
void copy_array(std::span<T> from, std::span<T> to) {
  if (!from.empty()) std::memcpy(to.data(), from.data(), from.size_bytes());
}

// Each of these has the arrays of one size. `take` copies what must outlast growing.

struct BlockArrays {
  static constexpr FrameLimit kLimit = FrameLimit::Blocks;
  static constexpr std::size_t kAtFirst = 4096;
  static constexpr std::size_t kMost = 1 << 28;
  static constexpr std::size_t kBytesEach = sizeof(HeaderBlock) + 8;

  void reserve(vm::Region& storage, std::size_t holds);
  void take(const BlockArrays& old);

  std::span<HeaderBlock> list;
  std::span<std::uint32_t> nearness;  // of each one's nearest record
  std::span<std::uint32_t> spare;
};

struct MaterialArrays {
  using Name = std::array<char, 128>;
  static constexpr FrameLimit kLimit = FrameLimit::Materials;
  static constexpr std::size_t kAtFirst = 1024;
  static constexpr std::size_t kMost = 65536;
  static constexpr std::size_t kBytesEach =
      sizeof(Material) + sizeof(FrameTexture) + sizeof(Name) + 2;

  void reserve(vm::Region& storage, std::size_t holds);
  // The textures go on naming the old names.
  void take(const MaterialArrays& old);

  std::span<Material> list;
  std::span<FrameTexture> textures;
  std::span<Name> names;
  std::span<std::uint16_t> tint_links;  // for TintedMaterials
};

// It holds so many bytes.
struct ProgramArrays {
  static constexpr FrameLimit kLimit = FrameLimit::Programs;
  static constexpr std::size_t kAtFirst = 64 << 10;
  static constexpr std::size_t kLeastBytes = 256;  // of a program
  static constexpr std::size_t kMost = kNoProgram * kLeastBytes;
  static constexpr std::size_t kBytesEach = 2;

  void reserve(vm::Region& storage, std::size_t holds);
  void take(const ProgramArrays& old);

  static std::size_t bytes_of(const PixelProgram& program);
  // Lists a copy, which must fit.
  void add(const PixelProgram& program);

  std::span<PixelProgram> list;
  std::span<std::byte> bytes;
  std::size_t count = 0;
  std::size_t used = 0;  // bytes
};

struct LightArrays {
  static constexpr FrameLimit kLimit = FrameLimit::Lights;
  static constexpr std::size_t kAtFirst = 256;
  static constexpr std::size_t kMost = 1 << 28;
  static constexpr std::size_t kBytesEach = 3 * sizeof(PointLight) + 24;

  void reserve(vm::Region& storage, std::size_t holds);
  void take(const LightArrays& old);

  std::span<PointLight> list;
  // The rest are twice as long.
  std::span<PointLight> candidates;
  std::span<std::uint32_t> strengths;  // at the camera, as a float's bits
  std::span<std::uint32_t> order;
  std::span<std::uint32_t> spare;
};

// The arrays that have an entry for each item.
enum class ItemArray : std::uint8_t { FillKeys, FillOrder, DepthKeys, DepthOrder, Spare, Queue };

struct ItemArrays {
  static constexpr std::size_t kArrays = 6;
  static constexpr FrameLimit kLimit = FrameLimit::Layers;
  static constexpr std::size_t kAtFirst = 16384;
  static constexpr std::size_t kMost = 1 << 28;
  static constexpr std::size_t kBytesEach = sizeof(DrawItem) + 4 * kArrays;

  void reserve(vm::Region& storage, std::size_t holds);
  void take(const ItemArrays& old);

  [[nodiscard]] std::span<std::uint32_t> array(ItemArray which) const {
    return words.subspan(static_cast<std::size_t>(which) * list.size(), list.size());
  }

  std::span<DrawItem> list;
  std::span<std::uint32_t> words;
};

struct SortArrays {
  static constexpr FrameLimit kLimit = FrameLimit::Sorting;
  static constexpr std::size_t kAtFirst = 2 << 20;
  static constexpr std::size_t kMost = 0xFFFFFFFF;
  static constexpr std::size_t kBytesEach = 4;

  void reserve(vm::Region& storage, std::size_t holds) {
    words = storage.reserve<std::uint32_t>(holds);
  }
  void take(const SortArrays& /*old*/) {}

  std::span<std::uint32_t> words;
};

// One that is default-made has no memory, and never grows.
template <class Arrays>
class Growing : public Arrays {
 public:
  // False if the allocator refuses.
  bool start(const FrameSettings& settings, std::optional<std::size_t> stated) {
    allocator_ = settings.allocator;
    stated_ = stated.has_value();
    most_ = std::min(stated.value_or(settings.growth_limit / Arrays::kBytesEach), Arrays::kMost);
    return resize(stated_ ? most_ : std::min(Arrays::kAtFirst, most_));
  }

  [[nodiscard]] std::size_t holds() const { return holds_; }
  // What is to blame when it does not fit something.
  [[nodiscard]] FrameLimit limit() const { return stated_ ? Arrays::kLimit : FrameLimit::Growth; }

  // Grows as far as it may towards `needed`, with half as much to spare if that can be had. Returns
  // whether it holds so many. Its arrays may have moved either way.
  bool fit(std::uint64_t needed) {
    if (needed <= holds_) return true;
    if (holds_ != most_ && !resize(std::min<std::uint64_t>(needed + needed / 2, most_)))
      resize(std::min<std::uint64_t>(needed, most_));
    return needed <= holds_;
  }

 private:
  bool resize(std::uint64_t holds) {
    vm::Region storage(allocator_);
    Arrays fresh;
    fresh.reserve(storage, static_cast<std::size_t>(holds));
    if (storage.failed()) return false;
    fresh.take(*this);
    static_cast<Arrays&>(*this) = fresh;
    storage_ = std::move(storage);
    holds_ = static_cast<std::size_t>(holds);
    return true;
  }

  Allocator allocator_;
  vm::Region storage_;
  std::size_t holds_ = 0;
  std::size_t most_ = 0;
  bool stated_ = false;
};

struct OrderRoom;

struct FrameArena {
  // False if the allocator refuses.
  bool start(const FrameSettings& settings);

  Growing<BlockArrays> blocks;
  Growing<MaterialArrays> materials;
  Growing<ProgramArrays> programs;
  Growing<LightArrays> lights;
  Growing<ItemArrays> items;
  Growing<SortArrays> sorting;
  vm::Region fixed;
  OrderRoom* ordering = nullptr;  // in that
};

}  // namespace mote
