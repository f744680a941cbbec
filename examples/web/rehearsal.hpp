// Plays an effect unseen, to find how it is best shown.
#pragma once

#include <mote/world.hpp>

namespace gallery {

inline constexpr double kFlightSpeed = 5;  // m/s, along +X
inline const mote::WorldSettings kWorldSettings = {.memory_limit = 32 << 20,
                                                   .catch_up_budget = mote::kNoLimit};

// Places are from the effect's origin.
struct Staging {
  glm::vec3 center{0};
  glm::vec3 half_size{1};
  float ground = 0;    // its height
  bool flies = false;  // it leaves more behind when it moves, as an exhaust does
};

// `bytes` must be an effect that loads.
Staging find_staging(std::span<const std::byte> bytes);

}  // namespace gallery
