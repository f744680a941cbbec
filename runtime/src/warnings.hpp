// What a world tells its LogSink, each thing once.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "mote/frame.hpp"

namespace mote {

struct Effect;
struct WorldState;

// An effect's own warnings start with one for each DropCause.
enum class Warning : std::uint8_t {
  NonFinite = 8,
  UnknownName,
  PlayRefused,
  Hits,
  Time,
  Misaligned,
  Skipped,
  Unsorted
};

// The warnings that have been given.
class Warned {
 public:
  bool first(Warning warning) {
    const std::uint32_t bit = 1U << static_cast<std::uint32_t>(warning);
    return (std::exchange(bits_, bits_ | bit) & bit) == 0;
  }

 private:
  std::uint32_t bits_ = 0;
};

void warn_after_update(WorldState& world);
void warn_of_misalignment(WorldState& world);
void warn_after_build(WorldState& world, const FrameReport& report);
// `kind` is "Param" or "AttachPoint".
void warn_of_name(const WorldState& world, Effect& effect, std::string_view kind,
                  std::string_view name);

}  // namespace mote
