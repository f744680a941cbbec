// How a tool learns where the time goes. The runtime reads no clock itself.
#pragma once

#include <cstdint>
#include <string_view>

namespace mote {

// One op, or several that a single kernel runs together. The numbers index `Compilation::lines`;
// how an effect is cut into streams and instructions may differ between releases.
struct OpRun {
  std::string_view effect;  // its name, which lasts for the call
  std::uint32_t emitter = 0;
  std::uint32_t stream = 0;     // setup, tick, init, update, draw
  std::uint32_t first = 0;      // among the stream's instructions
  std::uint32_t count = 0;      // 0 for the removal of the dead
  std::uint32_t instances = 1;  // that it ran for at once
};

// Called around each, on whichever thread runs it. Set both functions or neither. They must not
// call the world.
struct Profiler {
  void (*begin)(void* user) = nullptr;
  void (*end)(void* user, const OpRun& run) = nullptr;
  void* user = nullptr;
};

}  // namespace mote
