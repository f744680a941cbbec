// What one view can see, and where in it a box lies.
#pragma once

#include <array>

#include "mote/frame.hpp"
#include "mote/isa.hpp"
#include "vm/src/base/space.hpp"
#include "vm/src/interpreter/draw_target.hpp"

namespace mote {

// The screen is cut into this many steps each way, to tell which items may overlap.
inline constexpr int kScreenSteps = 256;

inline DepthRange hull(const DepthRange& a, const DepthRange& b) {
  return {std::min(a.nearest, b.nearest), std::max(a.farthest, b.farthest)};
}

// The first and last steps each way. One whose left is past its right is empty.
struct ScreenBox {
  std::uint8_t left = 0xFF;
  std::uint8_t right = 0;
  std::uint8_t bottom = 0xFF;
  std::uint8_t top = 0;

  [[nodiscard]] bool touches(const ScreenBox& other) const {
    return left <= other.right && other.left <= right && bottom <= other.top && other.bottom <= top;
  }
};

// Generous: it holds the box, and may hold more.
struct Extent {
  DepthRange depths;
  float middle = 0;  // the depth of the box's centre
  ScreenBox screen;  // empty if it is out of view

  [[nodiscard]] bool in_view() const { return screen.left <= screen.right; }
};

// Boxes from the camera, side by side so that they are measured together.
struct Boxes {
  static constexpr std::size_t kMost = 64;
  using Row = std::array<float, kMost>;

  alignas(vm::kCacheLine) std::array<Row, 3> centers{};
  std::array<Row, 3> halves{};
  Row reaches{};  // by which each is grown
  std::size_t count = 0;

  void add(const glm::vec3& center, const glm::vec3& half, float reach) {
    for (glm::length_t axis = 0; axis < 3; ++axis) {
      centers[axis][count] = center[axis];
      halves[axis][count] = half[axis];
    }
    reaches[count++] = reach;
  }
};

class ViewVolume {
 public:
  // The planes that a box is measured against: of depth, of the clip coordinates x, y and w, and
  // the four sides. The near and far planes are not among them, so no convention for depth is
  // assumed.
  using Planes = std::array<glm::vec4, 8>;

  ViewVolume(const Camera& camera, Isa isa);

  // Writes an extent for each.
  void measure(const Boxes& boxes, Extent* extents) const { measure_(planes_, boxes, extents); }
  // Adds a box and margin in metres, where the view's lengths have `units` to the metre.
  void add(Boxes& boxes, const vm::Box& box, double margin, double units) const {
    boxes.add(((box.low + box.high) / 2.0 - position_) * units, (box.high - box.low) * (units / 2),
              static_cast<float>(margin * units));
  }
  [[nodiscard]] Extent measure(const vm::Box& box, double margin, double units) const;

  [[nodiscard]] const vm::View& view() const { return view_; }
  // The steps of the screen's height that a length of 1 covers, at a depth of 1.
  [[nodiscard]] float zoom() const { return glm::length(glm::vec3(planes_[2])) * kScreenSteps / 2; }
  // All that is in view is in front of these. Their normals have length 1, or are 0.
  [[nodiscard]] std::array<glm::vec4, 5> sides() const;

 private:
  glm::dvec3 position_;
  vm::View view_;
  Planes planes_;
  void (*measure_)(const Planes& planes, const Boxes& boxes, Extent* extents);
};

}  // namespace mote
