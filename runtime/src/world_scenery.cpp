// The calls that describe the game's geometry and views: they check their arguments and hand on.
#include <algorithm>

#include "mote/world.hpp"
#include "runtime/src/errors.hpp"
#include "runtime/src/segments.hpp"
#include "vm/src/float_mode.hpp"

namespace mote {

Status World::shift_origin(const glm::dvec3& origin) {
  if (state_ == nullptr) return status_;
  if (!is_usable(origin)) return invalid("the origin is not finite");
  const vm::IeeeMode mode;
  state_->coordinates.origin = state_->coordinates.own_point(origin);
  return {};
}

Result<ColliderId> World::add_collider(const Collider& collider) {
  const vm::IeeeMode mode;
  return state_ != nullptr ? state_->colliders.add(collider) : status_.error();
}

Result<ColliderId> World::add_mesh(const MeshCollider& mesh) {
  const vm::IeeeMode mode;
  return state_ != nullptr ? state_->colliders.add(mesh) : status_.error();
}

Status World::move(ColliderId collider, const Transform& transform) {
  const vm::IeeeMode mode;
  return state_ != nullptr ? state_->colliders.move(collider, transform) : status_;
}

Status World::remove(ColliderId collider) {
  const vm::IeeeMode mode;
  return state_ != nullptr ? state_->colliders.remove(collider) : status_;
}

Status World::set_sweep_callback(const SweepCallback& callback) {
  if (state_ != nullptr) state_->colliders.set_callback(callback);
  return status_;
}

Status World::disturb(const glm::dvec3& low, const glm::dvec3& high) {
  if (state_ == nullptr) return status_;
  if (!is_usable(low) || !is_usable(high)) return invalid("the box is not finite");
  const vm::IeeeMode mode;
  state_->colliders.disturb(state_->coordinates.own_box(low, high));
  return {};
}

Status World::set_rooms(std::span<const Room> rooms, std::span<const Portal> portals) {
  if (state_ == nullptr) return status_;
  const vm::IeeeMode mode;
  WorldState& world = *state_;
  Result<Rooms> made = Rooms::make(rooms, portals, world.coordinates, world.settings.allocator);
  if (!made) return made.error();
  world.rooms = std::move(*made);
  world.views.set_seen(RoomSet());
  // The living find their rooms in their next step.
  world.for_each_instance([&](Instance& instance) {
    const glm::dvec3 position = instance.poses()[0].at.position;
    instance.room = world.rooms.find(kNoRoom, position, position);
    world.for_each_segment(instance, [&](const EmitterState&, Segment& segment) {
      segment.place = {};
      const Tally tally(world, segment);
      segment.place = {instance.room};
    });
  });
  return {};
}

Status World::set_views(std::span<const View> views) {
  const vm::IeeeMode mode;
  return state_ != nullptr ? state_->views.set(views, state_->rooms, state_->coordinates) : status_;
}

Status World::set_views(std::span<const Camera> views) {
  std::array<View, kMaxViews + 1> all;  // one too many is refused
  views = views.first(std::min(views.size(), all.size()));
  std::ranges::transform(views, all.begin(), [](const Camera& camera) { return View{camera}; });
  return set_views(std::span<const View>(all.data(), views.size()));
}

}  // namespace mote
