// How a game lends its threads to a world.
#pragma once

#include <cstdint>

namespace mote {

// The particles and the frames are the same, bit for bit, with any number of threads.
struct JobSystem {
  static constexpr std::uint32_t kMaxThreads = 64;

  // Calls `job(context, i)` once for each i below `count`, on any threads and in any order, and
  // returns when all have returned. The jobs share out the work among themselves and never wait for
  // each other. It is called during `update`, `seek`, `reload` and `build`, with `count` at most
  // `threads`.
  void (*parallel_for)(void* user, std::uint32_t count,
                       void (*job)(void* context, std::uint32_t index), void* context) = nullptr;
  void* user = nullptr;
  std::uint32_t threads = 1;  // with the caller's own; each has its own scratch and birth log
};

}  // namespace mote
