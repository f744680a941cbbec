#include "runtime/src/frame/view_volume.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace mote {
namespace {

struct Span {
  float low;
  float high;
};

// The values that a plane's equation takes in the box.
Span over_box(const glm::vec4& plane, const glm::vec3& center, const glm::vec3& half, float reach) {
  const glm::vec3 normal(plane);
  const float middle = glm::dot(normal, center) + plane.w;
  const float spread = glm::dot(glm::abs(normal), half) + reach * glm::length(normal);
  return {middle - spread, middle + spread};
}

// A bit for each of the cells that `clip` / `w` may fall in along one axis, `stride` bits apart.
std::uint64_t cells_along(Span clip, Span w, int stride) {
  const auto cell = [](float place) {
    return static_cast<int>(
        std::clamp((place + 1) * (kScreenCells / 2.0F), 0.0F, kScreenCells - 1.0F));
  };
  const bool in_front = w.low > 1e-6F;
  const int first = in_front ? cell(clip.low / (clip.low < 0 ? w.low : w.high)) : 0;
  const int last = in_front ? cell(clip.high / (clip.high < 0 ? w.high : w.low)) : kScreenCells - 1;
  const std::uint64_t all = stride == 1 ? 0xFF : 0x0101010101010101;
  return all >> (stride * (kScreenCells - 1 - last + first)) << (stride * first);
}

}  // namespace

ViewVolume::ViewVolume(const Camera& camera)
    : position_(camera.position),
      view_{camera.orientation[0], camera.orientation[1], -camera.orientation[2],
            camera.projection[2][3] != 0} {
  const glm::mat4 rows =
      glm::transpose(camera.projection * glm::mat4(glm::transpose(camera.orientation)));
  clip_rows_ = {rows[0], rows[1], rows[3]};
}

// The near and far planes are not tested, so no convention for clip depth is assumed.
Extent ViewVolume::measure(const glm::vec3& center, const glm::vec3& half, float reach) const {
  const auto& [x, y, w] = clip_rows_;
  const auto across = [&](const glm::vec4& plane) { return over_box(plane, center, half, reach); };
  const Span depths = across({view_.forward, 0});
  const Span clip_x = across(x);
  const Span clip_y = across(y);
  const Span clip_w = across(w);
  if (!std::isfinite((depths.high - depths.low) + (clip_x.high - clip_x.low) +
                     (clip_y.high - clip_y.low) + (clip_w.high - clip_w.low))) {
    return {.cells = ~std::uint64_t{0}};
  }
  Extent extent = {{depths.low, depths.high}, glm::dot(center, view_.forward)};
  const glm::vec4 edge = w * 1.001F;  // beyond any rounding
  if (clip_w.high > 0 && across(edge + x).high >= 0 && across(edge - x).high >= 0 &&
      across(edge + y).high >= 0 && across(edge - y).high >= 0) {
    extent.cells = cells_along(clip_x, clip_w, 1) * cells_along(clip_y, clip_w, kScreenCells);
  }
  return extent;
}

}  // namespace mote
