// The calls that describe the game's geometry and views: they check their arguments and hand on.
#include <algorithm>

#include "mote/world.hpp"
#include "runtime/src/base/errors.hpp"
#include "runtime/src/storage/cohorts.hpp"
#include "vm/src/base/float_mode.hpp"

namespace mote {

Status World::shift_origin(const glm::dvec3& origin) {
  return with_world<Status>(state_, status_, __func__, [&](WorldState& world) -> Status {
    if (!is_usable(origin)) return invalid("the origin is not finite");
    world.scenery.coordinates.origin = world.scenery.coordinates.own_point(origin);
    return {};
  });
}

Result<ColliderId> World::add_collider(const Collider& collider) {
  return with_world<Result<ColliderId>>(state_, status_, __func__, [&](WorldState& world) {
    return world.scenery.colliders.add(collider);
  });
}

Result<ColliderId> World::add_mesh(const MeshCollider& mesh) {
  return with_world<Result<ColliderId>>(state_, status_, __func__, [&](WorldState& world) {
    return world.scenery.colliders.add(mesh);
  });
}

Status World::move(ColliderId collider, const Transform& transform) {
  return with_world<Status>(state_, status_, __func__, [&](WorldState& world) {
    return world.scenery.colliders.move(collider, transform);
  });
}

Status World::remove(ColliderId collider) {
  return with_world<Status>(state_, status_, __func__, [&](WorldState& world) {
    return world.scenery.colliders.remove(collider);
  });
}

Status World::set_sweep_callback(const SweepCallback& callback) {
  if (state_ != nullptr) state_->scenery.colliders.set_callback(callback);
  return status_;
}

Status World::disturb(const glm::dvec3& low, const glm::dvec3& high) {
  return with_world<Status>(state_, status_, __func__, [&](WorldState& world) -> Status {
    if (!is_usable(low) || !is_usable(high)) return invalid("the box is not finite");
    world.scenery.colliders.disturb(world.scenery.coordinates.own_box(low, high));
    return {};
  });
}

Status World::set_wind(const glm::vec3& velocity) {
  return with_world<Status>(state_, status_, __func__, [&](WorldState& world) -> Status {
    const glm::dvec3 own = world.scenery.coordinates.own_vector(velocity);
    if (!is_usable(velocity) || !is_usable(own)) return invalid("the wind is not finite");
    world.scenery.winds.air().wind = own + 0.0;
    return {};
  });
}

void World::read_wind(glm::vec3& velocity) const {
  if (state_ != nullptr)
    velocity = state_->scenery.coordinates.game_vector(state_->scenery.winds.air().wind);
}

Result<ForceId> World::add_force(const ForceVolume& volume) {
  return with_world<Result<ForceId>>(state_, status_, __func__, [&](WorldState& world) {
    return world.scenery.winds.add(volume, world.scenery.coordinates);
  });
}

Status World::set_force(ForceId force, const ForceVolume& volume) {
  return with_world<Status>(state_, status_, __func__, [&](WorldState& world) {
    return world.scenery.winds.set(force, volume, world.scenery.coordinates);
  });
}

Status World::remove(ForceId force) {
  return with_world<Status>(state_, status_, __func__,
                            [&](WorldState& world) { return world.scenery.winds.remove(force); });
}

Status World::set_rooms(std::span<const Room> rooms, std::span<const Portal> portals) {
  if (state_ == nullptr) return status_;
  const vm::IeeeMode mode;
  WorldState& world = *state_;
  Result<Rooms> made =
      Rooms::make(rooms, portals, world.scenery.coordinates, world.settings.allocator);
  if (!made) return reported<Status>(state_, __func__, made.error());
  world.afterimages.clear();
  world.scenery.rooms = std::move(*made);
  world.scenery.views.set_seen(RoomSet());
  // The living find their rooms in their next step.
  world.storage.for_each_instance([&](Instance& instance) {
    const glm::dvec3 position = instance.poses()[0].at.position;
    instance.room = world.scenery.rooms.find(kNoRoom, position, position);
    world.storage.for_each_cohort(instance, [&](const EmitterState&, Cohort& cohort) {
      cohort.place = {};
      const Tally tally(world.storage, cohort);
      cohort.place = {instance.room};
    });
  });
  return {};
}

Status World::set_views(std::span<const View> views) {
  return with_world<Status>(state_, status_, __func__, [&](WorldState& world) {
    return world.scenery.views.set(views, world.scenery.rooms, world.scenery.coordinates);
  });
}

Status World::set_views(std::span<const Camera> views) {
  std::array<View, kMaxViews + 1> all;  // one too many is refused
  views = views.first(std::min(views.size(), all.size()));
  std::ranges::transform(views, all.begin(), [](const Camera& camera) { return View{camera}; });
  return set_views(std::span<const View>(all.data(), views.size()));
}

}  // namespace mote
