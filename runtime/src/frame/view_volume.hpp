// What one view can see, and where in it a box lies.
#pragma once

#include <array>

#include "mote/frame.hpp"
#include "vm/src/draw_target.hpp"
#include "vm/src/space.hpp"

namespace mote {

// The screen is cut into this many cells each way, to tell which layers may overlap.
inline constexpr int kScreenCells = 8;

inline DepthRange hull(const DepthRange& a, const DepthRange& b) {
  return {std::min(a.nearest, b.nearest), std::max(a.farthest, b.farthest)};
}

// Generous: it holds the box, and may hold more.
struct Extent {
  DepthRange depths;
  float middle = 0;         // the depth of the box's centre
  std::uint64_t cells = 0;  // a bit for each that it may cover; none if it is out of view

  [[nodiscard]] bool overlaps(const Extent& other) const {
    return (cells & other.cells) != 0 && depths.nearest <= other.depths.farthest &&
           other.depths.nearest <= depths.farthest;
  }
};

class ViewVolume {
 public:
  explicit ViewVolume(const Camera& camera);

  // Of a box, grown by `reach`. `center` is from the camera.
  [[nodiscard]] Extent measure(const glm::vec3& center, const glm::vec3& half, float reach) const;
  // The same for a box and margin in metres, where the view's lengths have `units` to the metre.
  [[nodiscard]] Extent measure(const vm::Box& box, double margin, double units) const {
    return measure(((box.low + box.high) / 2.0 - position_) * units,
                   (box.high - box.low) * (units / 2), static_cast<float>(margin * units));
  }

  [[nodiscard]] const vm::View& view() const { return view_; }

 private:
  glm::dvec3 position_;
  vm::View view_;
  // The planes that a box is measured against, side by side so that they are done together.
  static constexpr std::size_t kPlanes = 8;
  std::array<std::array<float, kPlanes>, 4> planes_{};  // x, y, z and w
  std::array<float, kPlanes> lengths_{};                // of their normals
};

}  // namespace mote
