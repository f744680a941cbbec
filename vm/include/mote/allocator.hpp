// Where a world gets its memory.
#pragma once

#include <cstddef>

namespace mote {

// Set both functions or neither; with neither, Mote uses the global `operator new`. They are called
// one at a time, on the thread that calls Mote or from one of its jobs while a step's scratch
// grows. `user` must outlive all that was given it.
struct Allocator {
  // Returns `bytes` bytes on a 64-byte boundary, or null.
  void* (*allocate)(void* user, std::size_t bytes) = nullptr;
  // Takes back a block with the size that it was allocated with.
  void (*release)(void* user, void* block, std::size_t bytes) = nullptr;
  void* user = nullptr;
};

}  // namespace mote
