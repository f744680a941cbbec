#include "tools/edit/screen_map.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace mote::tools::edit {

ScreenMap::ScreenMap(const Camera& camera, const glm::dvec3& origin, const glm::dmat4& placement,
                     glm::dvec2 corner, glm::dvec2 size)
    : to_clip_(glm::dmat4(camera.projection) *
               glm::dmat4(glm::transpose(glm::dmat3(camera.orientation))) *
               glm::translate(glm::dmat4(1), origin - camera.position) * placement),
      from_clip_(glm::inverse(to_clip_)),
      corner_(corner),
      size_(size) {}

std::optional<glm::dvec2> ScreenMap::project(const glm::dvec3& point) const {
  const glm::dvec4 clip = to_clip_ * glm::dvec4(point, 1);
  const glm::dvec2 place = glm::dvec2(clip.x, -clip.y) / clip.w;
  constexpr double kFarthest = 1e3;  // half pictures, which also leaves out what is not finite
  if (!(clip.w > 0 && glm::length(place) < kFarthest)) return std::nullopt;
  return corner_ + (place + 1.0) / 2.0 * size_;
}

glm::dvec3 ScreenMap::unproject(glm::dvec2 pixel, double depth) const {
  const glm::dvec2 place = (pixel - corner_) / size_ * 2.0 - 1.0;
  const glm::dvec4 point = from_clip_ * glm::dvec4(place.x, -place.y, depth, 1);
  return glm::dvec3(point) / point.w;
}

glm::dvec3 ScreenMap::sight(glm::dvec2 pixel) const {
  return glm::normalize(unproject(pixel, 0.5) - unproject(pixel, -1));
}

double ScreenMap::metres_at(const glm::dvec3& point) const {
  const glm::dvec4 clip = to_clip_ * glm::dvec4(point, 1);
  return glm::distance(unproject({0, 0}, clip.z / clip.w), unproject({0, 1}, clip.z / clip.w));
}

std::optional<glm::dvec3> ScreenMap::on_plane(glm::dvec2 pixel, const glm::dvec3& point,
                                              const glm::dvec3& normal) const {
  const glm::dvec3 start = unproject(pixel, -1);
  const glm::dvec3 way = sight(pixel);
  const double slope = glm::dot(way, normal);
  if (!(std::abs(slope) > 0.01)) return std::nullopt;
  const glm::dvec3 met = start + way * (glm::dot(point - start, normal) / slope);
  return project(met) ? std::optional(met) : std::nullopt;
}

// Through the plane that holds the line and faces the camera best.
std::optional<double> ScreenMap::along(glm::dvec2 pixel, const glm::dvec3& point,
                                       const glm::dvec3& direction) const {
  const glm::dvec3 way = sight(project(point).value_or(pixel));
  const std::optional<glm::dvec3> met =
      on_plane(pixel, point, way - direction * glm::dot(way, direction));
  return met ? std::optional(glm::dot(*met - point, direction)) : std::nullopt;
}

}  // namespace mote::tools::edit
