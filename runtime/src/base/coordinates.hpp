// Between the game's coordinates and the runtime's own, which are metres, right-handed and Y up,
// about an origin that never shifts.
#pragma once

#include <cmath>

#include "mote/axes.hpp"
#include "mote/camera.hpp"
#include "vm/src/base/space.hpp"

namespace mote {

// Of a float's range, a few orders are left for products.
inline bool is_usable(const glm::dvec3& vector) {
  return std::abs(vector.x) + std::abs(vector.y) + std::abs(vector.z) < 1e18;
}

inline bool is_usable(const glm::vec3& vector) { return is_usable(glm::dvec3(vector)); }

inline bool is_usable(const glm::quat& rotation) {
  return glm::dot(rotation, rotation) > 1e-30F && glm::dot(rotation, rotation) < 1e30F;
}

inline bool is_usable(const Transform& transform) {
  return is_usable(transform.position) && is_usable(transform.rotation);
}

// Of length 1, and the one of its two signs that is nearer to no turn.
inline glm::quat unit_rotation(const glm::quat& rotation) {
  return rotation / std::copysign(glm::length(rotation), rotation.w);
}

// Where something that is on its way to `end` has got to, after `share` of the way.
inline Transform toward(const Transform& start, const Transform& end, double share) {
  if (share >= 1) return end;
  if (share <= 0) return start;
  const glm::quat near_end =
      glm::dot(start.rotation, end.rotation) < 0 ? -end.rotation : end.rotation;
  return {start.position + (end.position - start.position) * share,
          start.rotation == end.rotation
              ? end.rotation
              : unit_rotation(start.rotation +
                              (near_end - start.rotation) * static_cast<float>(share))};
}

inline bool operator==(const Transform& a, const Transform& b) {
  return a.position == b.position && a.rotation == b.rotation;
}

// Images stand along a camera's up. A game with Y down mostly has Y down in its view's space too,
// so its camera's up is the world's down. This gives the same view with that axis turned over.
inline Camera upright(Camera camera, const Axes& axes) {
  if (axes.up != UpAxis::NegativeY) return camera;
  bool is_over = camera.orientation[1].y > 0;
  // Where a 2D view's projection disagrees, it has rolled past a quarter turn or draws upside down
  // into a texture. Either way, its images are not to be mirrored against the world.
  const bool is_orthographic = camera.projection[2][3] == 0;
  if (is_orthographic && is_over != (camera.projection[1][1] < 0))
    is_over = glm::determinant(glm::mat2(camera.orientation)) > 0;
  if (is_over) {
    camera.orientation[1] *= -1;
    camera.projection[1] *= -1;
  }
  return camera;
}

struct Coordinates {
  explicit Coordinates(const Axes& axes) : to_game(axes.from_y_up()), units(axes.units_per_meter) {}

  [[nodiscard]] glm::dvec3 own_direction(const glm::dvec3& direction) const {
    return direction * to_game;
  }
  [[nodiscard]] glm::dvec3 own_vector(const glm::dvec3& vector) const {
    return own_direction(vector) / units;
  }
  [[nodiscard]] glm::dvec3 own_point(const glm::dvec3& point) const {
    return own_vector(point) + origin;
  }
  [[nodiscard]] float own_length(float length) const { return static_cast<float>(length / units); }
  [[nodiscard]] vm::Box own_box(const glm::dvec3& low, const glm::dvec3& high) const {
    return vm::box_between(own_point(low), own_point(high));
  }

  // A mirror turns a rotation's axis round too.
  [[nodiscard]] Transform own_transform(const Transform& transform) const {
    const glm::quat& turn = transform.rotation;
    const glm::vec3 axis = own_direction({turn.x, turn.y, turn.z}) * glm::determinant(to_game);
    return {own_point(transform.position), unit_rotation(glm::quat(turn.w, axis))};
  }

  // Its projection still takes the game's units.
  [[nodiscard]] Camera own_camera(const Camera& camera) const {
    return {own_point(camera.position), glm::transpose(glm::mat3(to_game)) * camera.orientation,
            camera.projection};
  }

  [[nodiscard]] glm::dvec3 game_direction(const glm::dvec3& direction) const {
    return to_game * direction;
  }
  [[nodiscard]] glm::dvec3 game_vector(const glm::dvec3& vector) const {
    return game_direction(vector) * units;
  }
  [[nodiscard]] glm::dvec3 game_point(const glm::dvec3& point) const {
    return game_vector(point - origin);
  }

  glm::dmat3 to_game;
  double units;          // in a metre
  glm::dvec3 origin{0};  // the game's
};

}  // namespace mote
