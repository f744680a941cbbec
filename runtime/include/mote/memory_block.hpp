// An Allocator over one block of the game's own memory, so that Mote never touches the heap.
//
//     static std::array<std::byte, 24 << 20> memory;
//     mote::MemoryBlock block(memory);
//     mote::World world({.memory_limit = 16 << 20, .allocator = block.allocator()});
#pragma once

#include <cstddef>
#include <span>

#include "mote/allocator.hpp"

namespace mote {

// It refuses what does not fit, which fails the call that asked. One thread at a time may use all
// that allocates from it.
class MemoryBlock {
 public:
  // Borrows `memory`, which may have any alignment. Both must outlive whatever allocates from them.
  explicit MemoryBlock(std::span<std::byte> memory);
  MemoryBlock(const MemoryBlock&) = delete;
  MemoryBlock& operator=(const MemoryBlock&) = delete;
  ~MemoryBlock() = default;

  [[nodiscard]] Allocator allocator();
  // Bytes, now and at the most. The peak tells a game how large to make the block.
  [[nodiscard]] std::size_t used() const { return used_; }
  [[nodiscard]] std::size_t peak() const { return peak_; }

 private:
  struct Gap;
  void* allocate(std::size_t bytes);
  void release(void* block, std::size_t bytes);

  Gap* first_gap_ = nullptr;  // the gaps are listed in order of address, and never touch
  std::size_t used_ = 0;
  std::size_t peak_ = 0;
};

}  // namespace mote
