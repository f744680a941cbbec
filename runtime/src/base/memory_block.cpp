// First fit. Mote allocates seldom and in large pieces, so the list of gaps stays short.
#include "mote/memory_block.hpp"

#include <algorithm>
#include <memory>
#include <new>

#include "vm/src/base/memory.hpp"

namespace mote {
namespace {

std::size_t whole_lines(std::size_t bytes) {
  return (std::max<std::size_t>(bytes, 1) + vm::kCacheLine - 1) / vm::kCacheLine * vm::kCacheLine;
}

}  // namespace

// Stands at the start of the free memory that it describes.
struct MemoryBlock::Gap {
  std::size_t bytes;
  Gap* next;

  std::byte* begin() { return reinterpret_cast<std::byte*>(this); }

  void absorb_next() {
    if (next != nullptr && begin() + bytes == next->begin())
      *this = {bytes + next->bytes, next->next};
  }
};

MemoryBlock::MemoryBlock(std::span<std::byte> memory) {
  void* start = memory.data();
  std::size_t bytes = memory.size();
  if (std::align(vm::kCacheLine, vm::kCacheLine, start, bytes) != nullptr)
    first_gap_ = new (start) Gap{bytes / vm::kCacheLine * vm::kCacheLine, nullptr};
}

Allocator MemoryBlock::allocator() {
  return {[](void* user, std::size_t bytes) {
            return static_cast<MemoryBlock*>(user)->allocate(bytes);
          },
          [](void* user, void* block, std::size_t bytes) {
            static_cast<MemoryBlock*>(user)->release(block, bytes);
          },
          this};
}

void* MemoryBlock::allocate(std::size_t bytes) {
  Gap** link = &first_gap_;
  while (*link != nullptr && (*link)->bytes < bytes) link = &(*link)->next;
  Gap* const gap = *link;
  if (gap == nullptr) return nullptr;

  const std::size_t taken = whole_lines(bytes);
  *link = gap->bytes == taken ? gap->next
                              : new (gap->begin() + taken) Gap{gap->bytes - taken, gap->next};
  used_ += taken;
  peak_ = std::max(peak_, used_);
  return gap;
}

void MemoryBlock::release(void* block, std::size_t bytes) {
  Gap* before = nullptr;
  Gap** link = &first_gap_;
  for (; *link != nullptr && *link < block; link = &before->next) before = *link;

  *link = new (block) Gap{whole_lines(bytes), *link};
  used_ -= whole_lines(bytes);
  (*link)->absorb_next();
  if (before != nullptr) before->absorb_next();
}

}  // namespace mote
