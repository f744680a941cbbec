#include "vm/src/storage/pools.hpp"

#include <algorithm>
#include <utility>

namespace mote::vm {

namespace {

// A kernel may load a vector that starts anywhere in a row, so a line follows the last slab.
std::byte* reserve_slabs(Region& region, std::size_t slabs) {
  using Line = std::array<std::byte, kCacheLine>;
  return reinterpret_cast<std::byte*>(
      region.reserve<Line>(slabs * (kSlabBytes / kCacheLine) + 1).data());
}

}  // namespace

Pools::Pools(std::uint64_t limit_bytes, bool grow, const Allocator& allocator)
    : region_(allocator) {
  with_room_.fill(kNoSlab);
  constexpr std::uint64_t kAddressableSlabs = kNoSlab / kUnitsPerSlab;
  const auto slabs =
      static_cast<std::uint32_t>(std::min(limit_bytes / kSlabCost, kAddressableSlabs));
  slabs_ = region_.reserve<Slab>(slabs);
  chunks_ = region_.make<std::byte*>((slabs + kSlabsPerChunk - 1) / kSlabsPerChunk);
  std::byte* const whole = grow || slabs == 0 ? nullptr : reserve_slabs(region_, slabs);
  if (region_.failed()) return;
  for (std::size_t slab = 0; whole != nullptr && slab < slabs; slab += kSlabsPerChunk) {
    chunks_[slab / kSlabsPerChunk] = whole + slab * kSlabBytes;
  }
  slab_limit_ = slabs;
  ready_ = true;
}

std::uint32_t Pools::take_slab() {
  if (free_slabs_ != kNoSlab) {
    const std::uint32_t slab = free_slabs_;
    free_slabs_ = slabs_[slab].next;
    return slab;
  }
  return touched_ != slab_limit_ && back(touched_) ? touched_++ : kNoSlab;
}

// Makes sure that the slab has memory.
bool Pools::back(std::uint32_t slab) {
  std::byte*& chunk = chunks_[slab / kSlabsPerChunk];
  if (chunk == nullptr) {
    const std::size_t slabs =
        std::min(kSlabsPerChunk, slab_limit_ - slab / kSlabsPerChunk * kSlabsPerChunk);
    chunk = reserve_slabs(region_, slabs);
  }
  return chunk != nullptr;
}

void Pools::link(std::uint32_t slab) {
  std::uint32_t& head = first_with_room(slabs_[slab].bytes);
  slabs_[slab].previous = kNoSlab;
  slabs_[slab].next = head;
  if (head != kNoSlab) slabs_[head].previous = slab;
  head = slab;
}

void Pools::unlink(std::uint32_t slab) {
  const Slab& entry = slabs_[slab];
  std::uint32_t& head = first_with_room(entry.bytes);
  (entry.previous == kNoSlab ? head : slabs_[entry.previous].next) = entry.next;
  if (entry.next != kNoSlab) slabs_[entry.next].previous = entry.previous;
}

Block Pools::allocate(std::uint32_t bytes) {
  std::uint32_t index = first_with_room(bytes);
  if (index == kNoSlab) {
    index = take_slab();
    if (index == kNoSlab) {
      ++usage_of(bytes).refused;
      return Block::None;
    }
    ++in_use_;
    slabs_[index] = {kNoSlab, kNoSlab, Block::None, 0, 0, static_cast<std::uint16_t>(bytes)};
    link(index);
  }
  Slab& slab = slabs_[index];
  Block block = slab.released;
  if (block != Block::None) {
    slab.released = *get<Block>(block);
  } else {
    block = Block{index * kUnitsPerSlab + slab.cut++ * (bytes / kUnitBytes)};
  }
  ++usage_of(bytes).blocks;
  ++slab.used;
  if (is_full(slab)) unlink(index);
  return block;
}

void Pools::release(Block block) {
  const std::uint32_t index = slab_of(block);
  Slab& slab = slabs_[index];
  --usage_of(slab.bytes).blocks;
  if (is_full(slab)) link(index);
  if (--slab.used == 0) {
    unlink(index);
    slab.next = free_slabs_;
    free_slabs_ = index;
    --in_use_;
    return;
  }
  *get<Block>(block) = slab.released;
  slab.released = block;
}

bool Pools::begin_rehearsal(std::uint32_t slabs) {
  rehearsed_slabs_ = 0;
  if (slabs > slab_limit_) return false;
  for (; rehearsed_slabs_ < slabs; ++rehearsed_slabs_) {
    if (!back(rehearsed_slabs_)) return false;
    slabs_[rehearsed_slabs_].rehearsed = 0;
  }
  return true;
}

bool Pools::rehearse_claim(std::uint32_t slab, std::uint32_t bytes) {
  if (slab >= rehearsed_slabs_) return false;
  Slab& entry = slabs_[slab];
  if (entry.rehearsed == 0) entry.rehearsed_bytes = static_cast<std::uint16_t>(bytes);
  return entry.rehearsed_bytes == bytes && ++entry.rehearsed * bytes <= kSlabBytes;
}

void Pools::begin_restore() {
  touched_ = std::max(touched_, rehearsed_slabs_);
  std::fill_n(slabs_.begin(), touched_, Slab{kNoSlab, kNoSlab, Block::None});
  with_room_.fill(kNoSlab);
  free_slabs_ = kNoSlab;
  in_use_ = 0;
  for (Usage& grade : usage_) grade.blocks = 0;
}

Block Pools::claim(std::uint32_t slab, std::uint32_t bytes) {
  Slab& entry = slabs_[slab];
  entry.bytes = static_cast<std::uint16_t>(bytes);
  ++entry.used;
  ++usage_of(bytes).blocks;
  return Block{slab * kUnitsPerSlab + entry.cut++ * (bytes / kUnitBytes)};
}

void Pools::end_restore() {
  for (std::uint32_t slab = touched_; slab-- > 0;) {
    if (has_room(slab)) link(slab);
    if (slabs_[slab].used != 0) {
      ++in_use_;
    } else {
      slabs_[slab].next = std::exchange(free_slabs_, slab);
    }
  }
}

void Pools::prefer(std::uint32_t slab) {
  if (slab >= touched_ || !has_room(slab)) return;
  unlink(slab);
  link(slab);
}

}  // namespace mote::vm
