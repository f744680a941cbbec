// A point of view, in the world's axes and units. Any thread may call these functions; none fails.
#pragma once

#include "mote/axes.hpp"
#include "mote/glm.hpp"

namespace mote {

struct Camera {
  glm::dvec3 position{0};    // in the world
  glm::mat3 orientation{1};  // its columns are the camera's right, up and backward, of length 1
  glm::mat4 projection{1};   // from the camera's own axes to clip space

  struct Lens {
    float fov = 60;    // vertical, degrees
    float aspect = 1;  // width / height
    float near_plane = 0.05F;
    float far_plane = 5000;
  };

  struct View2d {
    float width = 1;  // of the viewport, in pixels
    float height = 1;
    glm::dvec2 center{0};  // the X and Y that are in its middle
    float zoom = 1;        // pixels for each of the world's units
    float depth = 10'000;  // it sees this far to each side of Z = 0
  };

  // A perspective camera at `eye` that faces `target`, and is as upright as it can be.
  static Camera look_at(const glm::dvec3& eye, const glm::dvec3& target, const Lens& lens,
                        const Axes& axes = {});
  // The same, but orthographic: it sees `radius` to each side of `target`, and as far before
  // and behind it. It looks along `direction`, as the sun does.
  static Camera looking_along(const glm::vec3& direction, const glm::dvec3& target, float radius,
                              const Axes& axes = {});
  // An orthographic one that faces the XY plane, with X to the right. The world's up is the
  // screen's, or if that is Z, points at the viewer.
  static Camera view_2d(const View2d& view, const Axes& axes);

  // From a game's own matrices. `view` takes the world to a space in which the camera looks along
  // −Z, or along +Z if that space is left-handed. It may scale, shear or mirror, and particles
  // then grow and stretch as the game's own geometry does. A world with Y down takes those
  // of a 2D game as they are, such as glm::ortho(0, width, height, 0).
  static Camera from_matrices(const glm::dmat4& view, const glm::mat4& projection,
                              Handedness view_space = Handedness::Right);
};

}  // namespace mote
