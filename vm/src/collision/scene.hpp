// The game's geometry, as CollideWorld meets it. All is in the world's metres, Y up.
#pragma once

#include <span>

#include "mote/sweep.hpp"
#include "vm/src/collision/triangle_tree.hpp"

namespace mote::vm {

// A half-space, or a box with rounded edges. A sphere and a capsule are boxes that are all
// rounding.
struct Solid {
  bool plane = false;   // solid below `center`, along its second axis
  glm::vec3 center{0};  // at the end of the step
  glm::mat3 axes{1};
  glm::vec3 half{0};
  float rounding = 0;
  glm::vec3 velocity{0};
  std::uint32_t tag = 0;
};

struct SceneSolid {
  Solid shape;  // without its centre and velocity
  glm::dvec3 center{0};
  glm::dvec3 shift{0};  // its movement over the step
  Box box;              // holds it throughout the step
};

struct SceneMesh {
  const TriangleTree* tree = nullptr;
  glm::dvec3 origin{0};
  std::uint32_t tag = 0;
};

inline constexpr std::size_t kMaxDisturbances = 16;

struct CollisionScene {
  std::span<const SceneSolid> solids;
  std::span<const SceneMesh> meshes;
  SweepCallback callback;
  std::span<const Box> disturbed;  // where something has moved, come or gone since the last step

  [[nodiscard]] bool empty() const {
    return solids.empty() && meshes.empty() && callback.sweep == nullptr;
  }
};

// As a particle of `space` meets it. `per_second` turns its shift into a velocity.
Solid stored_solid(const SceneSolid& solid, const Space& space, float per_second);

// Sweeps the meshes and the callback. Probes and touches are as positions are stored; there are at
// most kSweepBatch, and `reach` holds them all.
void sweep_scene(const CollisionScene& scene, const Space& space, const Box& reach,
                 std::span<const Probe> probes, std::span<Touch> touches);

}  // namespace mote::vm
