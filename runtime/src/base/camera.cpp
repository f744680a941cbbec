#include "mote/camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <utility>

namespace mote {
namespace {

glm::dvec3 unit_or(const glm::dvec3& vector, const glm::dvec3& fallback) {
  return glm::length(vector) > 1e-12 ? glm::normalize(vector) : fallback;
}

}  // namespace

Camera Camera::look_at(const glm::dvec3& eye, const glm::dvec3& target, const Lens& lens,
                       const Axes& axes) {
  const glm::dvec3 backward = unit_or(glm::transpose(axes.from_y_up()) * (eye - target), {0, 0, 1});
  const glm::dvec3 right = unit_or(glm::cross({0, 1, 0}, backward), {1, 0, 0});
  return {
      .position = eye,
      .orientation = axes.from_y_up() * glm::dmat3(right, glm::cross(backward, right), backward),
      .projection = glm::perspectiveRH_NO(glm::radians(lens.fov), lens.aspect, lens.near_plane,
                                          lens.far_plane)};
}

Camera Camera::from_matrices(const glm::dmat4& view, const glm::mat4& projection,
                             Handedness view_space) {
  // Each is the direction in which one coordinate of the view's space grows.
  glm::dmat3 rows = glm::transpose(glm::dmat3(view));
  glm::dvec3 offset = view[3];
  // A 2D game may scale depth by 0. What is left of it then only shifts the clip space.
  const bool is_flat = rows[2] == glm::dvec3(0);
  if (is_flat) rows[2] = glm::normalize(glm::cross(rows[0], rows[1]));
  const double flat_depth = is_flat ? std::exchange(offset.z, 0) : 0;

  // The view is a turn, which may mirror, and then a stretch that the projection takes over.
  const auto without = [](const glm::dvec3& vector, const glm::dvec3& unit) {
    return vector - unit * glm::dot(vector, unit);
  };
  const glm::dvec3 backward = glm::normalize(view_space == Handedness::Right ? rows[2] : -rows[2]);
  const glm::dvec3 up = glm::normalize(without(rows[1], backward));
  const glm::dvec3 right = glm::normalize(without(without(rows[0], backward), up));
  glm::dmat4 stretch = glm::dmat3(view) * glm::dmat3(right, up, backward);
  stretch[0].y = stretch[0].z = stretch[1].z = 0;  // as they are but for rounding
  stretch[3].z = flat_depth;
  // With perspective, w stays the distance in the world's units.
  const double depth_scale = projection[2][3] != 0 ? glm::length(rows[2]) : 1;
  return {glm::inverse(glm::transpose(rows)) * -offset, glm::dmat3(right, up, backward),
          glm::dmat4(projection) * stretch / depth_scale};
}

Camera Camera::looking_along(const glm::vec3& direction, const glm::dvec3& target, float radius,
                             const Axes& axes) {
  Camera camera = look_at({}, direction, {}, axes);
  camera.position = target + glm::dvec3(camera.orientation[2] * radius);
  camera.projection = glm::orthoRH_NO(-radius, radius, -radius, radius, 0.0F, 2 * radius);
  return camera;
}

Camera Camera::view_2d(const View2d& view, const Axes& axes) {
  const glm::dmat3 from_above(1, 0, 0, 0, 0, -1, 0, 1, 0);
  const glm::vec2 half = glm::vec2(view.width, view.height) / (2 * view.zoom);
  return {.position = {view.center, 0},
          .orientation = axes.from_y_up() * (axes.up == UpAxis::Z ? from_above : glm::dmat3(1)),
          .projection = glm::orthoRH_NO(-half.x, half.x, -half.y, half.y, -view.depth, view.depth)};
}

}  // namespace mote
