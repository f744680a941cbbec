// What every kind of sweep agrees on.
//
// A particle is put down one skin clear of a surface, and touches it again only within half a skin.
// So rounding neither carries it through nor makes it catch on the surface that it slides along.
#pragma once

#include <cstdint>
#include <glm/glm.hpp>

namespace mote::vm {

// The skin is this, and a share of the coordinates, which grows as their rounding does.
inline constexpr float kSkin = 1e-4F;
inline constexpr float kSkinPerMeter = 4e-7F;

// The distance to a convex shape is a convex function along a line, so Newton's method closes in on
// a touch without ever passing it. A graze that takes more steps than this counts as a touch.
inline constexpr int kNewtonSteps = 16;

// Particles are swept this many at a time.
inline constexpr std::uint32_t kSweepBatch = 128;

struct Touch {
  float fraction = 2;  // of the way, at which it is one skin clear; over 1 if it touches nothing
  float depth = 0;     // how much nearer than that it starts
  glm::vec3 normal{0};
  glm::vec3 velocity{0};  // of the surface
  std::uint32_t tag = 0;

  [[nodiscard]] bool before(const Touch& other) const {
    return fraction < other.fraction || (fraction == other.fraction && depth > other.depth);
  }
};

struct Probe {
  glm::dvec3 from;
  glm::dvec3 path;
  double radius;
  double skin;
};

// For a probe that is `gap` from a surface at `fraction`, where the surface has `normal`.
inline Touch touch_at(const Probe& probe, double fraction, double gap, const glm::dvec3& normal) {
  const double slope = glm::dot(normal, probe.path);
  const double clear = gap - slope * fraction - probe.skin;  // at the start
  if (!(clear > 0 && slope < 0)) return {0, static_cast<float>(clear < 0 ? -clear : 0), normal};
  return {static_cast<float>(glm::min(clear / -slope, fraction)), 0, normal};
}

}  // namespace mote::vm
