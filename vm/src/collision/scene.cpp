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

void sweep_meshes(const CollisionScene& scene, const Box& reach, std::span<const Probe> probes,
                  std::span<Touch> touches) {
  std::uint64_t tests = 0;
  const auto sweep = [&](const SceneMesh& mesh, std::size_t first, std::size_t count) {
    if (!mesh.tree->box().touches({reach.low - mesh.origin, reach.high - mesh.origin})) return;
    tests += count;
    for (std::size_t i = first; i < first + count; ++i) {
      Probe probe = probes[i];
      probe.from -= mesh.origin;
      Touch touch = mesh.tree->sweep(probe);
      touch.tag = mesh.tag;
      if (touch.before(touches[i])) touches[i] = touch;
    }
  };
  if (NearItems near; scene.mesh_boxes.find_few(reach, kFewMeshes, near, tests)) {
    for (const std::uint32_t index : near.items()) sweep(scene.meshes[index], 0, probes.size());
  } else {
    for (std::size_t i = 0; i < probes.size(); ++i) {
      const Probe& probe = probes[i];
      const Box own = search_box({}, probe.from, probe.from + probe.path, probe.radius, probe.skin);
      scene.mesh_boxes.for_each_near(
          {&own, 1}, tests, [&](std::uint32_t index) { sweep(scene.meshes[index], i, 1); });
    }
  }
  scene.count_tests(tests);
}

// Far more than a float's rounding of `size`, and than a double's of `place`.
double rounding_margin(const glm::dvec3& size, const glm::dvec3& place) {
  return 1e-5 * glm::length(size) + 1e-14 * glm::length(place);
}

}  // namespace

// It is swept as it is turned at the end of the step, all along its way.
Box search_box(const SceneSolid& solid, const Box& at_end) {
  if (solid.shape.plane) return solid.box;
  const Box box = solid.box.with({at_end.low - solid.shift, at_end.high - solid.shift});
  return box.grown(rounding_margin(box.high - box.low, solid.center));
}

Box search_box(const SceneMesh& mesh) {
  const Box own = mesh.tree->box();
  if (!own.touches(own)) return {};
  return Box{own.low + mesh.origin, own.high + mesh.origin}.grown(
      rounding_margin(glm::max(-own.low, own.high), mesh.origin));
}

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

bool needs_probes(const CollisionScene& scene, const Box& reach) {
  if (scene.callback.sweep != nullptr) return true;
  if (scene.mesh_boxes.empty()) return false;
  NearItems near;
  std::uint64_t tests = 0;
  const bool none = scene.mesh_boxes.find_few(reach, 0, near, tests);
  scene.count_tests(tests);
  return !none;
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
  if (!scene.mesh_boxes.empty())
    sweep_meshes(scene, space.world_box(reach), {in_world.data(), probes.size()}, touches);
  if (scene.callback.sweep != nullptr)
    ask_callback(scene.callback, {in_world.data(), probes.size()}, touches);
  for (Touch& touch : touches) {
    touch.depth /= space.scale;
    touch.normal = space.stored_direction(touch.normal);
    touch.velocity = space.stored_direction(touch.velocity) / space.scale;
  }
}

}  // namespace mote::vm
