// Hints that memory will be needed.
#pragma once

#include <hwy/base.h>
#include <cstddef>
#include <cstdint>

#include "vm/src/base/memory.hpp"

namespace mote::vm {

// Into the L2 cache, which can have about twice as many lines on their way as the L1.
HWY_INLINE void prefetch_far([[maybe_unused]] std::uintptr_t address) {
#if defined(__GNUC__)
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may be past the end of anything
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
  // Without this GCC takes a function that only prefetches to do nothing, and drops its calls.
  __asm__ volatile("");
#endif
}

HWY_INLINE void prefetch_far(const void* first, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += kCacheLine)
    prefetch_far(reinterpret_cast<std::uintptr_t>(first) + at);
}

}  // namespace mote::vm
