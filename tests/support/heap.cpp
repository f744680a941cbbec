#include "tests/support/heap.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

thread_local std::size_t allocations = 0;

void* counted(std::size_t bytes, std::align_val_t alignment = std::align_val_t{16}) noexcept {
  ++allocations;
  void* block = nullptr;
  const std::size_t boundary = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
  return posix_memalign(&block, boundary, bytes) == 0 ? block : nullptr;
}

void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

}  // namespace

// The standard library's array forms call these.
void* operator new(std::size_t bytes) { return or_throw(counted(bytes)); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return counted(bytes);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return or_throw(counted(bytes, alignment));
}
void* operator new(std::size_t bytes, std::align_val_t alignment,
                   const std::nothrow_t& /*tag*/) noexcept {
  return counted(bytes, alignment);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}

namespace mote::test {

std::size_t heap_allocations() { return allocations; }

Allocator Ledger::allocator() {
  return {[](void* user, std::size_t wanted) -> void* {
            auto& ledger = *static_cast<Ledger*>(user);
            if (ledger.grants_left == 0) return nullptr;
            --ledger.grants_left;
            ledger.bytes += wanted;
            return counted(wanted, std::align_val_t{64});
          },
          [](void* user, void* block, std::size_t returned) {
            static_cast<Ledger*>(user)->bytes -= returned;
            std::free(block);
          },
          this};
}

}  // namespace mote::test
