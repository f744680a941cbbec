#include "runtime/src/scenery/views.hpp"
#include "runtime/src/base/errors.hpp"

#include <algorithm>
#include <functional>

namespace mote {
namespace {

StatedView stated_view(const Camera& camera, double units) {
  const glm::dmat4 projection = camera.projection;
  const glm::dmat4 rows =
      glm::transpose(projection * glm::dmat4(glm::transpose(glm::dmat3(camera.orientation))));
  StatedView view = {camera.position,
                     {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]}};
  for (glm::dvec4& side : view.sides)
    side = glm::dvec4(glm::dvec3(side), side.w / units) / glm::length(glm::dvec3(side));
  view.perspective = projection[2][3] != 0;
  // The screen is 2 by 2 in clip space.
  view.screen_share =
      std::abs(projection[0][0] * projection[1][1]) / 4 * (view.perspective ? 1 : units * units);
  return view;
}

}  // namespace

RoomSet room_set(const std::optional<std::span<const RoomId>>& rooms) {
  RoomSet set(!rooms);
  for (const RoomId room : rooms.value_or(std::span<const RoomId>())) {
    if (room < kMaxRooms) set.add(room);
  }
  return set;
}

Status Views::set(std::span<const View> views, const Rooms& rooms, const Coordinates& coordinates) {
  if (views.size() > stated.size()) return invalid("there are more than 8 views");
  std::array<StatedView, World::kMaxViews> converted;
  RoomSet all_seen(views.empty());
  for (std::size_t i = 0; i < views.size(); ++i) {
    const View& view = views[i];
    converted[i] = stated_view(coordinates.own_camera(view.camera), coordinates.units);
    if (!is_usable(view.camera.position) ||
        !std::ranges::all_of(converted[i].sides, [](const glm::dvec4& side) {
          return is_usable(glm::dvec3(side) + side.w);
        }))
      return invalid("a view's camera is not finite, or sees nothing");
    if (view.rooms &&
        std::ranges::any_of(*view.rooms, [&](RoomId room) { return room >= rooms.count(); }))
      return invalid("a view names a room that the world does not have");
    std::ranges::transform(all_seen.words, room_set(view.rooms).words, all_seen.words.begin(),
                           std::bit_or());
  }
  stated = converted;
  count = static_cast<std::uint32_t>(views.size());
  if (all_seen != seen) set_seen(all_seen);
  return {};
}

void Views::set_seen(const RoomSet& rooms) {
  seen = rooms;
  ++revision;
}

double Views::distance(const glm::dvec3& point) const {
  double nearest = count == 0 ? 0 : kEndless;
  for (const StatedView& view : all())
    nearest = std::min(nearest, glm::length(point - view.position));
  return nearest;
}

bool Views::see_sphere(const glm::dvec3& center, double radius) const {
  return std::ranges::any_of(all(), [&](const StatedView& view) {
    return std::ranges::all_of(view.sides, [&](const glm::dvec4& side) {
      return glm::dot(glm::dvec3(side), center - view.position) + side.w >= -radius;
    });
  });
}

double Views::screen_share(const glm::dvec3& point) const {
  double greatest = count == 0 ? kEndless : 0;
  for (const StatedView& view : all()) {
    const glm::dvec3 offset = point - view.position;
    greatest =
        std::max(greatest, view.screen_share / (view.perspective ? glm::dot(offset, offset) : 1));
  }
  return greatest;
}

}  // namespace mote
