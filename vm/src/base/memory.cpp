#include "vm/src/base/memory.hpp"

#include <cstdint>
#include <limits>
#include <new>
#include <utility>

namespace mote::vm {

void* allocate(const Allocator& allocator, std::size_t bytes) {
  if (allocator.allocate == nullptr)
    return ::operator new (bytes, std::align_val_t{kCacheLine}, std::nothrow);
  void* block = allocator.allocate(allocator.user, bytes);
  if (reinterpret_cast<std::uintptr_t>(block) % kCacheLine == 0) return block;
  // Such as malloc's. The kernels' aligned loads would fault on it.
  allocator.release(allocator.user, block, bytes);
  return nullptr;
}

void release(const Allocator& allocator, void* block, std::size_t bytes) {
  if (allocator.allocate != nullptr) {
    allocator.release(allocator.user, block, bytes);
  } else {
    ::operator delete (block, std::align_val_t{kCacheLine});
  }
}

// Stands in the cache line before each array.
struct Region::Link {
  Link* older;
  std::size_t bytes;
};

Region::Region(Region&& other) noexcept { *this = std::move(other); }

Region& Region::operator=(Region&& other) noexcept {
  std::swap(allocator_, other.allocator_);
  std::swap(newest_, other.newest_);
  std::swap(failed_, other.failed_);
  return *this;
}

Region::~Region() {
  while (newest_ != nullptr) {
    const Link link = *newest_;
    release(allocator_, newest_, link.bytes);
    newest_ = link.older;
  }
}

void Region::adopt(Region other) {
  Link** oldest = &other.newest_;
  while (*oldest != nullptr) oldest = &(*oldest)->older;
  *oldest = newest_;
  newest_ = std::exchange(other.newest_, nullptr);
}

void* Region::take(std::size_t count, std::size_t element_bytes) {
  constexpr std::size_t kLargest = std::numeric_limits<std::size_t>::max() / 2;
  const std::size_t bytes = kCacheLine + count * element_bytes;
  void* block = count <= kLargest / element_bytes ? allocate(allocator_, bytes) : nullptr;
  if (block == nullptr) {
    failed_ = true;
    return nullptr;
  }
  newest_ = new (block) Link{newest_, bytes};
  return static_cast<std::byte*>(block) + kCacheLine;
}

}  // namespace mote::vm
