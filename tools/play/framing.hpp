// Chooses a camera that shows an effect.
#pragma once

#include <array>
#include <optional>

#include "mote/world.hpp"
#include "tools/play/growing_frame.hpp"

namespace mote::tools {

struct Viewpoint {
  std::optional<glm::dvec3> eye;
  std::optional<glm::dvec3> look;
  Camera::Lens lens;  // its near and far planes are chosen to suit
};

// Holds all that was drawn at each moment that it was shown, in constant memory.
class Framing {
 public:
  explicit Framing(const Viewpoint& viewpoint, Excess excess = Excess::Refused);

  // Takes in what the world would draw now. Throws BadInput for an excess that is refused.
  void add(World& world);
  [[nodiscard]] bool empty() const { return empty_; }

  // Fills in what the viewpoint leaves open: it looks at the middle of it all, from +Z and a little
  // above, and from just far enough to see it all.
  [[nodiscard]] Camera camera() const;
  // The sun's view of it all.
  [[nodiscard]] Camera sun(const glm::vec3& direction) const;
  [[nodiscard]] glm::dvec3 look() const;
  // From the camera to the farthest corner of it all, or to `look` if that is farther. The far
  // plane is four times as far.
  [[nodiscard]] double depth() const;

 private:
  void add_ball(const glm::dvec3& center, double radius);
  [[nodiscard]] glm::dvec3 eye() const;

  Viewpoint viewpoint_;
  // The outward normals of the view's sides, scaled to be 1 along its backward axis.
  std::array<glm::dvec3, 4> sides_;
  GrowingFrame built_;
  bool empty_ = true;
  // Until something is added, these hold a ball of 1 m at the origin.
  glm::dvec3 low_{0};
  glm::dvec3 high_{0};
  glm::dvec4 reach_{0};  // along each of `sides_`
};

// The same for one moment.
Camera frame_particles(World& world, const Viewpoint& viewpoint);

}  // namespace mote::tools
