// What a page's particles may collide with. Each collision op lists its surface, and Collide then
// takes them all together, since one at a time they would push particles through each other.
#pragma once

#include <array>

#include "vm/src/collision/scene.hpp"
#include "vm/src/program/footprint.hpp"

namespace mote::vm {

struct Surface {
  bool is_scene = false;  // stands for all of the game's geometry
  Solid solid;
};

// The particles that may touch something, packed together.
struct Candidates {
  using Row = std::array<float, kMaxPageLanes + kRowAlign>;
  alignas(kCacheLine) Row lanes;  // as integer bits; the complement for one that has just woken
  std::array<Row, 12> motion;     // position and velocity, at the start of the step and at its end
};

struct Surfaces {
  Candidates candidates;
  std::array<Surface, kMaxSurfaces> listed;
};

// What a logged hit holds after its Batch, as positions are stored.
struct HitValues {
  glm::vec3 point;
  glm::vec3 normal;
  float speed;
};
inline constexpr std::uint16_t kHitFloats = 7;
static_assert(sizeof(HitValues) == kHitFloats * sizeof(float));

}  // namespace mote::vm
