// What a game can observe of particles.
#pragma once

#include <array>
#include <cstdint>

namespace mote {

// born = live + died, and born + dropped = the births asked for. Counts saturate.
struct ParticleCounts {
  std::uint64_t live = 0;
  std::uint64_t born = 0;
  std::uint64_t died = 0;
  std::uint64_t dropped = 0;     // refused for lack of memory or emitter capacity
  std::uint64_t non_finite = 0;  // those of `died` that had turned NaN or infinite
};

// One live particle as it would be drawn, in world space.
struct Particle {
  float age = 0;                     // seconds
  std::array<double, 3> position{};  // metres
  std::array<float, 3> velocity{};   // metres a second
  float size = 0;                    // full width, metres
  std::array<float, 4> color{};      // sRGB, straight alpha
};

}  // namespace mote
