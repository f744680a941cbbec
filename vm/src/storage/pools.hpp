// Pools of blocks from 64 B to 16 KiB under one hard cap.
//
// Memory comes in 16 KiB slabs. A slab is cut into blocks of one size, and becomes free for any
// size again when its last block is released.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "vm/src/base/memory.hpp"
#include "vm/src/program/footprint.hpp"

namespace mote::vm {

// A block's place in the pools, in kUnitBytes. Blocks refer to each other by these rather than
// by pointers, so that they are the same size on every platform.
enum class Block : std::uint32_t { None = 0xFFFFFFFF };

class Pools {
 public:
  // With `grow`, takes memory from the allocator as it is needed; otherwise all of it now.
  Pools(std::uint64_t limit_bytes, bool grow, const Allocator& allocator);

  // False if the allocator refused the memory; the pools then hold nothing.
  [[nodiscard]] bool ready() const { return ready_; }

  // An uninitialised block, or None at the cap.
  Block allocate(Grade grade) { return allocate(grade_bytes(grade)); }
  // `bytes` is one that `block_bytes_for` gives.
  Block allocate(std::uint32_t bytes);
  void release(Block block);

  template <class T>
  [[nodiscard]] T* get(Block block) const {
    const auto units = static_cast<std::uint32_t>(block);
    return reinterpret_cast<T*>(chunks_[units / kUnitsPerChunk] +
                                std::size_t{units % kUnitsPerChunk} * kUnitBytes);
  }

  // A place inside a block, which cannot be released by itself. `bytes` is in whole units.
  static Block within(Block block, std::uint32_t bytes) {
    return Block{static_cast<std::uint32_t>(block) + bytes / kUnitBytes};
  }

  // A block between two grades counts in the larger.
  struct Usage {
    std::uint64_t blocks = 0;
    std::uint64_t refused = 0;
  };
  [[nodiscard]] const std::array<Usage, kGradeBytes.size()>& usage() const { return usage_; }
  [[nodiscard]] std::uint32_t free_slabs() const { return slab_limit_ - in_use_; }
  [[nodiscard]] std::uint32_t slab_limit() const { return slab_limit_; }
  [[nodiscard]] std::uint64_t bytes_in_use() const { return std::uint64_t{in_use_} * kSlabCost; }
  [[nodiscard]] std::uint64_t peak_bytes() const { return std::uint64_t{touched_} * kSlabCost; }

  // What is allocated next depends on which blocks share a slab, and on the order of the slabs that
  // have room. A snapshot keeps both, so that a restored world runs out of memory just as it would
  // have.

  static std::uint32_t slab_of(Block block) {
    return static_cast<std::uint32_t>(block) / kUnitsPerSlab;
  }
  [[nodiscard]] std::uint32_t bytes_of(Block block) const { return slabs_[slab_of(block)].bytes; }
  // Up to the last that is in use.
  [[nodiscard]] std::uint32_t slabs_spanned() const {
    std::uint32_t slabs = touched_;
    while (slabs != 0 && slabs_[slabs - 1].used == 0) --slabs;
    return slabs;
  }
  // Calls `visit(slab)` for each that has room, the one that is used last first.
  template <class Visit>
  void for_each_with_room(Visit visit) const {
    for (std::uint32_t slab : with_room_) {
      while (slab != kNoSlab && slabs_[slab].next != kNoSlab) slab = slabs_[slab].next;
      for (; slab != kNoSlab; slab = slabs_[slab].previous) visit(slab);
    }
  }

  // A rehearsal changes no block. It fails if the first `slabs` cannot be had, or if a claim does
  // not fit with those before it.
  bool begin_rehearsal(std::uint32_t slabs);
  bool rehearse_claim(std::uint32_t slab, std::uint32_t bytes);
  // Frees every block. Then come the claims as they were rehearsed, `end_restore`, and `prefer`.
  void begin_restore();
  Block claim(std::uint32_t slab, std::uint32_t bytes);
  void end_restore();
  // If the slab has room, it is the next to be used.
  void prefer(std::uint32_t slab);

 private:
  static constexpr std::uint32_t kUnitsPerSlab = kSlabBytes / kUnitBytes;
  static constexpr std::uint32_t kSlabsPerChunk = 16;  // the step in which the pools grow
  static constexpr std::uint32_t kUnitsPerChunk = kUnitsPerSlab * kSlabsPerChunk;
  static constexpr std::uint32_t kNoSlab = 0xFFFFFFFF;
  static constexpr std::uint32_t kFineSizes = grade_bytes(Grade::Medium) / kUnitBytes;

  struct Slab {
    std::uint32_t previous;  // in the list of the slabs of its size that have room
    std::uint32_t next;      // in that list, or in the list of free slabs
    Block released;          // heads a list that runs through the released blocks themselves
    std::uint16_t cut;       // blocks cut from it so far
    std::uint16_t used;
    std::uint16_t bytes;  // of each block
    std::uint16_t rehearsed_bytes;
    std::uint16_t rehearsed;
  };
  static_assert(sizeof(Slab) + sizeof(std::byte*) <= kSlabTableBytes);

  bool back(std::uint32_t slab);
  [[nodiscard]] bool has_room(std::uint32_t slab) const {
    return slabs_[slab].used != 0 && !is_full(slabs_[slab]);
  }
  static bool is_full(const Slab& slab) { return (slab.used + 1U) * slab.bytes > kSlabBytes; }
  std::uint32_t& first_with_room(std::uint32_t bytes) {
    constexpr std::uint32_t kMedium = grade_bytes(Grade::Medium);
    return with_room_[bytes <= kMedium ? bytes / kUnitBytes - 1 : kFineSizes + bytes / kMedium / 4];
  }
  Usage& usage_of(std::uint32_t bytes) {
    return usage_[static_cast<std::size_t>(grade_for(bytes))];
  }
  std::uint32_t take_slab();
  void link(std::uint32_t slab);
  void unlink(std::uint32_t slab);

  Region region_;
  std::span<Slab> slabs_;
  std::span<std::byte*> chunks_;
  std::array<std::uint32_t, kFineSizes + 3> with_room_;  // by size, smallest first
  std::uint32_t free_slabs_ = kNoSlab;
  std::uint32_t slab_limit_ = 0;
  std::uint32_t touched_ = 0;  // slabs that have ever been used; also the peak of `in_use_`
  std::uint32_t in_use_ = 0;
  std::uint32_t rehearsed_slabs_ = 0;
  std::array<Usage, kGradeBytes.size()> usage_{};
  bool ready_ = false;
};

}  // namespace mote::vm
