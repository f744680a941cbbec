// Games often flush denormals to zero, and some trap on floating-point exceptions. Either would
// change or stop the simulation, so every entry point that computes holds one of these.
#pragma once

#include <cstdint>

namespace mote::vm {

// While it lives, this thread rounds to nearest, keeps denormals and traps nothing.
class IeeeMode {
 public:
  IeeeMode();
  ~IeeeMode();
  IeeeMode(const IeeeMode&) = delete;
  IeeeMode& operator=(const IeeeMode&) = delete;

 private:
  std::uint64_t host_mode_;
};

}  // namespace mote::vm
