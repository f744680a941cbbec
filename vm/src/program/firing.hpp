// A firing of a trigger, and when the Bursts that wait for it have their cycles.
#pragma once

#include <algorithm>
#include <glm/vec3.hpp>

#include "vm/src/base/counting.hpp"
#include "vm/src/program/program.hpp"

namespace mote::vm {

// It is stored in snapshots as it is.
struct Firing {
  static constexpr std::uint32_t kStop = 0;
  static constexpr std::uint32_t kStart = 0xFF;  // no trigger: the instance has started again

  glm::dvec3 position{0};     // in the world
  double time = 0;            // seconds that the instance had played
  std::uint32_t serial = 0;   // it rises by one from each firing to the next, and wraps
  std::uint32_t round = 0;    // of the instance's loop
  std::uint32_t trigger = 0;  // its index in the effect
  std::uint32_t placed = 0;   // 1 if it has a position
};
static_assert(sizeof(Firing) == 48);

// In seconds from the firing.
struct TriggeredCycles {
  double first = 0;
  double interval = 0;
  std::uint32_t count = 0;

  [[nodiscard]] double last() const { return first + interval * (std::max(count, 1U) - 1); }
};

// Holds the operands of a TriggeredBurst to their limits.
inline TriggeredCycles cycles_of(const Program& program, const Instruction& burst) {
  const auto number = [&](std::size_t operand, float most) {
    const float value = program.constants[burst.operands[operand].index];
    return value > 0 ? std::min(value, most) : 0;
  };
  constexpr float kLatest = 1e9F;
  return {number(1, kLatest), number(3, kLatest),
          static_cast<std::uint32_t>(number(2, kMaxTriggeredCycles))};
}

}  // namespace mote::vm
