// The game's geometry, as CollideWorld meets it. All is in the world's metres, Y up.
#pragma once

#include <atomic>
#include <span>

#include "mote/sweep.hpp"
#include "vm/src/collision/box_tree.hpp"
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

// With up to so many colliders near a batch, all its particles are swept against each. That costs
// less than a search for each particle.
inline constexpr std::size_t kFewSolids = 32;
inline constexpr std::size_t kFewMeshes = 12;

struct CollisionScene {
  // Only those that their trees have a box for are valid.
  std::span<const SceneSolid> solids;
  std::span<const SceneMesh> meshes;
  BoxTree solid_boxes;
  BoxTree mesh_boxes;
  SweepCallback callback;
  BoxTree disturbed;  // where something has moved, come or gone since the last step
  mutable std::atomic<std::uint64_t> tests = 0;  // see WorldStats::collider_tests

  [[nodiscard]] bool empty() const {
    return solid_boxes.empty() && mesh_boxes.empty() && callback.sweep == nullptr;
  }
  void count_tests(std::uint64_t more) const { tests.fetch_add(more, std::memory_order_relaxed); }
};

// What their trees hold: boxes that no sweep can touch them from outside, however it rounds.
Box search_box(const SceneSolid& solid, const Box& at_end);
Box search_box(const SceneMesh& mesh);

// Holds a sweep from `from` to `to`, which are as positions are stored.
inline Box search_box(const Space& space, const glm::dvec3& from, const glm::dvec3& to,
                      double radius, double skin) {
  return space.world_box(box_between(from, to).grown(radius + 2 * skin));
}

// As a particle of `space` meets it. `per_second` turns its shift into a velocity.
Solid stored_solid(const SceneSolid& solid, const Space& space, float per_second);

// Whether `sweep_scene` could find anything within `reach`, which is in the world.
bool needs_probes(const CollisionScene& scene, const Box& reach);

// Sweeps the meshes and the callback. Probes and touches are as positions are stored; there are at
// most kSweepBatch, and `reach` holds them all.
void sweep_scene(const CollisionScene& scene, const Space& space, const Box& reach,
                 std::span<const Probe> probes, std::span<Touch> touches);

}  // namespace mote::vm
