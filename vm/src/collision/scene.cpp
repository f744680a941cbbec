#include "vm/src/collision/scene.hpp"

#include <cmath>

namespace mote::vm {
namespace {

void ask_callback(const SweepCallback& callback, std::span<const Probe> probes,
                  std::span<Touch> touches) {
  std::array<Sweep, kSweepBatch> sweeps;
  std::array<SweepHit, kSweepBatch> hits;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    sweeps[i] = {probes[i].from, probes[i].from + probes[i].path,
                 static_cast<float>(probes[i].radius + probes[i].skin / 2)};
  }
  callback.sweep(callback.user, {sweeps.data(), probes.size()}, {hits.data(), probes.size()});
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const SweepHit& hit = hits[i];
    const double length = glm::length(glm::dvec3(hit.normal));
    if (!(hit.fraction < 1 && length > 0 &&
          std::isfinite(length + hit.depth + glm::length(hit.velocity))))
      continue;
    Touch touch =
        touch_at(probes[i], std::max(hit.fraction, 0.0F),
                 probes[i].skin / 2 - std::max(hit.depth, 0.0F), glm::dvec3(hit.normal) / length);
    touch.velocity = hit.velocity;
    touch.tag = hit.tag;
    if (touch.before(touches[i])) touches[i] = touch;
  }
}

}  // namespace

Solid stored_solid(const SceneSolid& solid, const Space& space, float per_second) {
  Solid stored = solid.shape;
  for (glm::length_t axis = 0; axis < 3; ++axis)
    stored.axes[axis] = space.stored_direction(stored.axes[axis]);
  const glm::dvec3 center = space.stored_point(solid.center);
  const glm::dvec3 normal = stored.axes[1];
  stored.center = stored.plane ? normal * glm::dot(center, normal) : center;
  stored.half /= space.scale;
  stored.rounding /= space.scale;
  stored.velocity = glm::vec3(space.stored_direction(solid.shift)) * (per_second / space.scale);
  return stored;
}

void sweep_scene(const CollisionScene& scene, const Space& space, const Box& reach,
                 std::span<const Probe> probes, std::span<Touch> touches) {
  const double scale = space.scale;
  std::array<Probe, kSweepBatch> in_world;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const Probe& probe = probes[i];
    in_world[i] = {space.world_point(probe.from), space.world_direction(probe.path) * scale,
                   probe.radius * scale, probe.skin * scale};
    touches[i] = {};
  }
  const Box world_reach = space.world_box(reach);
  for (const SceneMesh& mesh : scene.meshes) {
    if (!mesh.tree->box().touches({world_reach.low - mesh.origin, world_reach.high - mesh.origin}))
      continue;
    for (std::size_t i = 0; i < probes.size(); ++i) {
      Probe probe = in_world[i];
      probe.from -= mesh.origin;
      Touch touch = mesh.tree->sweep(probe);
      touch.tag = mesh.tag;
      if (touch.before(touches[i])) touches[i] = touch;
    }
  }
  if (scene.callback.sweep != nullptr)
    ask_callback(scene.callback, {in_world.data(), probes.size()}, touches);
  for (Touch& touch : touches) {
    touch.depth /= space.scale;
    touch.normal = space.stored_direction(touch.normal);
    touch.velocity = space.stored_direction(touch.velocity) / space.scale;
  }
}

}  // namespace mote::vm
