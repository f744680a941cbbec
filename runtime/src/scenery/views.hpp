// The views that the game has stated, as sleep and level of detail need them.
#pragma once

#include "mote/world.hpp"
#include "runtime/src/scenery/rooms.hpp"

namespace mote {

struct StatedView {
  glm::dvec3 position{0};
  std::array<glm::dvec4, 4> sides{};  // about `position`: inward normals of length 1, and distances
  double screen_share = 0;  // that a square metre covers; in perspective, from a metre away
  bool perspective = true;
};

struct Views {
  // Takes the game's coordinates, and checks them.
  Status set(std::span<const View> views, const Rooms& rooms, const Coordinates& coordinates);
  void set_seen(const RoomSet& rooms);

  // To the nearest; 0 with none.
  [[nodiscard]] double distance(const glm::dvec3& point) const;
  [[nodiscard]] bool see_sphere(const glm::dvec3& center, double radius) const;
  // The greatest share of a screen that a square metre at `point` covers. It goes by distance
  // rather than depth, so that turning the camera changes nothing.
  [[nodiscard]] double screen_share(const glm::dvec3& point) const;
  [[nodiscard]] std::span<const StatedView> all() const { return {stated.data(), count}; }

  std::array<StatedView, World::kMaxViews> stated;
  std::uint32_t count = 0;
  RoomSet seen;                // by any of them
  std::uint32_t revision = 0;  // of `seen`
};

// Rooms that there are not are passed over.
RoomSet room_set(const std::optional<std::span<const RoomId>>& rooms);

}  // namespace mote
