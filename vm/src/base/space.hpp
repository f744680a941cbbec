// The frame that an instance's positions are stored in: its file's axes, about an anchor that stays
// near the instance, in metres times the instance's scale. So a scaled effect runs the same ops.
#pragma once

#include <glm/glm.hpp>

#include "vm/src/base/bounds.hpp"

namespace mote::vm {

struct Box {
  glm::dvec3 low{Bounds::kFar};
  glm::dvec3 high{-Bounds::kFar};

  [[nodiscard]] Box grown(double margin) const { return {low - margin, high + margin}; }
  [[nodiscard]] Box with(const Box& more) const {
    return {glm::min(low, more.low), glm::max(high, more.high)};
  }
  [[nodiscard]] bool touches(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y && low.z <= other.high.z && other.low.z <= high.z;
  }
  [[nodiscard]] bool holds(const Box& other) const {
    return touches({other.low, other.low}) && touches({other.high, other.high});
  }
};

inline Box box_between(const glm::dvec3& a, const glm::dvec3& b) {
  return {glm::min(a, b), glm::max(a, b)};
}

// The step values of a mirrored instance hold its turn and spin times this. A quaternion's length
// and sign do not change its turn, so they are free to say so, and its w is then never 1.
inline constexpr float kMirroredTurn = -16;
inline constexpr float kLeastMirroredSquare =
    16;  // of a turn's length, even part way through a step

// "World" here is in metres, right-handed and Y up, whatever the game's own axes.
struct Space {
  glm::dvec3 anchor{0};
  float scale = 1;
  bool z_up = false;
  // The instance is, along its own X. Like its turn, that is no part of how positions are stored.
  bool mirrored = false;

  template <class Vector>
  [[nodiscard]] Vector world_direction(const Vector& stored) const {
    return z_up ? Vector(stored.x, stored.z, -stored.y) : stored;
  }
  template <class Vector>
  [[nodiscard]] Vector stored_direction(const Vector& world) const {
    return z_up ? Vector(world.x, -world.z, world.y) : world;
  }

  [[nodiscard]] glm::dvec3 world_point(const glm::dvec3& stored) const {
    return anchor + world_direction(stored) * double{scale};
  }
  [[nodiscard]] glm::dvec3 stored_point(const glm::dvec3& world) const {
    return stored_direction(world - anchor) / double{scale};
  }

  [[nodiscard]] Box world_box(const Box& stored) const {
    return box_between(world_point(stored.low), world_point(stored.high));
  }
  [[nodiscard]] Box stored_box(const Box& world) const {
    return box_between(stored_point(world.low), stored_point(world.high));
  }
};

inline Box stored_box(const Bounds& bounds) {
  return {{bounds.low[0], bounds.low[1], bounds.low[2]},
          {bounds.high[0], bounds.high[1], bounds.high[2]}};
}

}  // namespace mote::vm
