// What follows a Batch of BatchKind::Remains in a log: particles that have died and leave trails.
#pragma once

#include <cstring>

#include "vm/src/base/bounds.hpp"
#include "vm/src/interpreter/births.hpp"
#include "vm/src/storage/pages.hpp"

namespace mote::vm {

class LoggedRemains {
 public:
  explicit LoggedRemains(Batch& batch) : batch_(batch) {}

  static constexpr std::uint32_t floats(std::uint32_t count, std::uint32_t channels) {
    return kBoundsFloats + count * (channels + 1);
  }

  // They hold the trails, and may hold others of the emitter's.
  [[nodiscard]] Bounds bounds() const {
    Bounds bounds;
    std::memcpy(static_cast<void*>(&bounds), batch_.first_values(), sizeof bounds);
    return bounds;
  }
  void set_bounds(const Bounds& bounds) const {
    std::memcpy(batch_.first_values(), &bounds, sizeof bounds);
  }

  // Their channels, and then the seconds from each one's last substep to the end of the step.
  [[nodiscard]] Rows rows() const {
    return {batch_.first_values() + kBoundsFloats, static_cast<std::uint32_t>(batch_.count)};
  }

 private:
  static constexpr std::uint32_t kBoundsFloats = sizeof(Bounds) / sizeof(float);

  Batch& batch_;
};

}  // namespace mote::vm
