#include "runtime/src/frame/view_volume.hpp"

#include <cstring>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/frame/view_volume.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/simd/dispatch.hpp"
#include "vm/src/kernels/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// The values that a plane's equation takes in a box.
struct Span {
  Float low, high;
};

// The first and last steps that `clip` / `w` may fall in along one axis, a byte each.
HWY_INLINE Bits steps_along(const Span& clip, const Span& w) {
  const auto step = [](Float place) HWY_ATTR {
    return whole_bits(clamp((place + one()) * splat(kScreenSteps / 2.0F), 0, kScreenSteps - 1));
  };
  const Bits first = step(clip.low / select(clip.low < zero(), w.low, w.high));
  const Bits last = step(clip.high / select(clip.high < zero(), w.high, w.low));
  return hn::IfThenElse(hn::RebindMask(kBits, w.low > splat(1e-6F)), first | hn::ShiftLeft<8>(last),
                        splat_bits(0xFF00));
}

void measure_boxes(const ViewVolume::Planes& planes, const Boxes& boxes, Extent* extents) {
  for (std::size_t first = 0; first < boxes.count; first += kLanes) {
    const auto vector = [&](const std::array<Boxes::Row, 3>& rows) HWY_ATTR {
      return Float3{hn::Load(kFloats, &rows[0][first]), hn::Load(kFloats, &rows[1][first]),
                    hn::Load(kFloats, &rows[2][first])};
    };
    const Float3 center = vector(boxes.centers);
    const Float3 half = vector(boxes.halves);
    const Float reach = hn::Load(kFloats, &boxes.reaches[first]);
    const auto span = [&](std::size_t index) HWY_ATTR {
      const glm::vec3 normal = planes[index];
      const Float middle = dot(splat3(normal), center) + splat(planes[index].w);
      // A snapshot may hold any bounds, even ones that are inside out.
      const Float spread =
          abs(dot(splat3(glm::abs(normal)), half) + reach * splat(glm::length(normal)));
      return Span{middle - spread, middle + spread};
    };
    const Span depths = span(0);
    const Span x = span(1);
    const Span y = span(2);
    const Span w = span(3);
    const Float sum =
        (depths.high - depths.low) + (x.high - x.low) + (y.high - y.low) + (w.high - w.low);
    const Mask finite = sum * zero() == zero();
    const Mask in_view = hn::And(w.high > zero(), min(min(span(4).high, span(5).high),
                                                      min(span(6).high, span(7).high)) >= zero());
    const Float screen = from_bits(steps_along(x, w) | hn::ShiftLeft<16>(steps_along(y, w)));
    const Float nowhere = from_bits(splat_bits(0x00FF00FF));
    struct {
      Float nearest, farthest, middle, screen;
    } found = {select(finite, depths.low, splat(DepthRange().nearest)),
               select(finite, depths.high, splat(DepthRange().farthest)),
               hn::IfThenElseZero(finite, dot(center, splat3(planes[0]))),
               select(finite, select(in_view, screen, nowhere), from_bits(splat_bits(0xFF00FF00)))};
    for (std::size_t lane = 0; lane < HWY_MIN(kLanes, boxes.count - first); ++lane) {
      // As a float it may be a NaN, whose bits a move need not keep.
      std::memcpy(static_cast<void*>(&extents[first + lane].screen),
                  reinterpret_cast<const std::byte*>(&found.screen) + 4 * lane, sizeof(ScreenBox));
      extents[first + lane].depths = {lane_of(found.nearest, lane), lane_of(found.farthest, lane)};
      extents[first + lane].middle = lane_of(found.middle, lane);
    }
  }
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
namespace {
auto measure_boxes_for(Isa isa) { return MOTE_FOR_ISA(isa, measure_boxes); }
}  // namespace
}  // namespace mote::vm

namespace mote {

ViewVolume::ViewVolume(const Camera& camera, Isa isa)
    : position_(camera.position),
      view_{camera.orientation[0], camera.orientation[1], -camera.orientation[2],
            camera.projection[2][3] != 0},
      measure_(vm::measure_boxes_for(isa)) {
  const glm::mat4 rows =
      glm::transpose(camera.projection * glm::mat4(glm::transpose(camera.orientation)));
  const glm::vec4 edge = rows[3] * 1.001F;  // beyond any rounding
  planes_ = {glm::vec4(view_.forward, 0),
             rows[0],
             rows[1],
             rows[3],
             edge + rows[0],
             edge - rows[0],
             edge + rows[1],
             edge - rows[1]};
}

Extent ViewVolume::measure(const vm::Box& box, double margin, double units) const {
  Boxes one;
  add(one, box, margin, units);
  Extent extent;
  measure(one, &extent);
  return extent;
}

std::array<glm::vec4, 5> ViewVolume::sides() const {
  std::array<glm::vec4, 5> sides{};
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const glm::vec4& plane = planes_[3 + side];
    if (const float length = glm::length(glm::vec3(plane)); length > 0)
      sides[side] = plane / length;
  }
  return sides;
}

}  // namespace mote
#endif
