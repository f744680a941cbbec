// Between an effect's own axes and a picture of it, for a perspective or an orthographic camera.
#pragma once

#include <glm/glm.hpp>
#include <optional>

#include "mote/camera.hpp"

namespace mote::tools::edit {

class ScreenMap {
 public:
  // `placement` takes the effect's axes to the world's, but for the instance's being at `origin`.
  // The picture's top left is `corner`, and Y goes down it.
  ScreenMap(const Camera& camera, const glm::dvec3& origin, const glm::dmat4& placement,
            glm::dvec2 corner, glm::dvec2 size);

  // Nothing for a point that is behind the camera.
  [[nodiscard]] std::optional<glm::dvec2> project(const glm::dvec3& point) const;
  // The way that the camera looks through a pixel, of length 1.
  [[nodiscard]] glm::dvec3 sight(glm::dvec2 pixel) const;
  // That a pixel covers at this point. It must be before the camera.
  [[nodiscard]] double metres_at(const glm::dvec3& point) const;

  // Where the pixel's line of sight meets a plane. Nothing if it runs along it, or meets it behind.
  [[nodiscard]] std::optional<glm::dvec3> on_plane(glm::dvec2 pixel, const glm::dvec3& point,
                                                   const glm::dvec3& normal) const;
  // Metres from `point` along `direction`, which has length 1, to where the pixel is on that line.
  [[nodiscard]] std::optional<double> along(glm::dvec2 pixel, const glm::dvec3& point,
                                            const glm::dvec3& direction) const;

 private:
  // `depth` is in clip space.
  [[nodiscard]] glm::dvec3 unproject(glm::dvec2 pixel, double depth) const;

  glm::dmat4 to_clip_;
  glm::dmat4 from_clip_;
  glm::dvec2 corner_;
  glm::dvec2 size_;
};

}  // namespace mote::tools::edit
