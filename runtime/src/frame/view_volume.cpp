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
  const glm::vec4 edge = rows[3] * 1.001F;  // beyond any rounding
  const std::array planes = {glm::vec4(view_.forward, 0),
                             rows[0],
                             rows[1],
                             rows[3],
                             edge + rows[0],
                             edge - rows[0],
                             edge + rows[1],
                             edge - rows[1]};
  for (std::size_t plane = 0; plane < kPlanes; ++plane) {
    for (glm::length_t part = 0; part < 4; ++part) planes_[part][plane] = planes[plane][part];
    lengths_[plane] = glm::length(glm::vec3(planes[plane]));
  }
}

// The near and far planes are not tested, so no convention for clip depth is assumed.
Extent ViewVolume::measure(const glm::vec3& center, const glm::vec3& half, float reach) const {
  // The values that each plane's equation takes in the box.
  std::array<float, kPlanes> low;
  std::array<float, kPlanes> high;
  const auto& [x, y, z, w] = planes_;
  for (std::size_t i = 0; i < kPlanes; ++i) {
    const float middle = x[i] * center.x + y[i] * center.y + z[i] * center.z + w[i];
    // A snapshot may hold any bounds, even ones that are inside out.
    const float spread = std::abs(std::abs(x[i]) * half.x + std::abs(y[i]) * half.y +
                                  std::abs(z[i]) * half.z + reach * lengths_[i]);
    low[i] = middle - spread;
    high[i] = middle + spread;
  }
  const Span depths = {low[0], high[0]};
  const Span clip_x = {low[1], high[1]};
  const Span clip_y = {low[2], high[2]};
  const Span clip_w = {low[3], high[3]};
  if (!std::isfinite((depths.high - depths.low) + (clip_x.high - clip_x.low) +
                     (clip_y.high - clip_y.low) + (clip_w.high - clip_w.low))) {
    return {.cells = ~std::uint64_t{0}};
  }
  Extent extent = {{depths.low, depths.high}, glm::dot(center, view_.forward)};
  if (clip_w.high > 0 && std::min({high[4], high[5], high[6], high[7]}) >= 0) {
    extent.cells = cells_along(clip_x, clip_w, 1) * cells_along(clip_y, clip_w, kScreenCells);
  }
  return extent;
}

}  // namespace mote
