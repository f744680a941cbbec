#include "mote/camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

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
  const glm::dmat4 place = glm::inverse(view);
  Camera camera = {place[3], glm::dmat3(place), projection};
  if (view_space == Handedness::Left) {
    camera.orientation[2] *= -1;
    camera.projection[2] *= -1;
  }
  return camera;
}

Camera Camera::looking_along(const glm::vec3& direction, const glm::dvec3& target, float radius,
                             const Axes& axes) {
  Camera camera = look_at({}, direction, {}, axes);
  camera.position = target + glm::dvec3(camera.orientation[2] * radius);
  camera.projection = glm::orthoRH_NO(-radius, radius, -radius, radius, 0.0F, 2 * radius);
  return camera;
}

}  // namespace mote
