// What Ribbon, Trail and Beam share: their first operands, and the writing of joints.
#if defined(MOTE_STRIPS_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_STRIPS_INL
#undef MOTE_STRIPS_INL
#else
#define MOTE_STRIPS_INL
#endif

#include <cstring>

#include "vm/src/interpreter/strip_writer.hpp"
#include "vm/src/kernels/draw/paint-inl.hpp"
#include "vm/src/kernels/simd/kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

struct StripStyle {
  static constexpr std::size_t kOperands = 3;
  HWY_INLINE StripStyle(const Machine& machine, const Operand* operands)
      : widths(machine, operands), repeats(machine, operands + 1), scrolls(machine, operands + 2) {}

  Reader<Float> widths, repeats, scrolls;
};

// The texture coordinate at this share of the way along.
HWY_INLINE Float texture_u(Float repeat, Float scroll, Float share) {
  return scroll + select(repeat == zero(), splat(0.5F), share * repeat);
}

HWY_INLINE Float half_width(Float width, Float scale) {
  return max(width * scale, zero()) * splat(0.5F);
}

// At right angles to a strip and to the line of sight. At zero length or end on it is too short.
HWY_INLINE Float3 sideways(const View& view, const Float3& tangent, const Float3& here) {
  return cross(tangent, view.perspective ? here : splat3(view.forward));
}

// As `unit_or`, but a side that lies along an axis is exact.
HWY_INLINE Float3 side_or(const Float3& normal, const Float3& fallback) {
  const Float size = length(normal);
  return select(has_direction(dot(normal, normal)),
                {normal.x / size, normal.y / size, normal.z / size}, fallback);
}

// The two StripVertex of a vector of joints, in six quarters of four words each.
class WovenJoints {
 public:
  static constexpr std::size_t kBytes = 2 * sizeof(StripVertex);

  HWY_INLINE void weave(const Float3& here, const Float3& across, Float u, Float weight,
                        const PaintWords& paint) {
    const Float3 top = here + across;
    const Float3 bottom = here - across;
    weave(0, top.x, top.y, top.z, u);
    weave(1, zero(), weight, paint.red_green, paint.blue_alpha);
    weave(2, paint.material_lit_fade, paint.tiles, from_bits(splat_bits(0x3C003C00)), zero());
    weave(3, bottom.x, bottom.y, bottom.z, u);
    weave(4, one(), weight, paint.red_green, paint.blue_alpha);
    weave(5, paint.material_lit_fade, paint.tiles, from_bits(splat_bits(0x3C003C00)), zero());
  }

  HWY_INLINE void write(std::size_t lane, std::byte* vertices,
                        [[maybe_unused]] bool uncached) const {
    const float* own = &words_[lane % 4 * kLanes + lane / 4 * 4];
#if HWY_TARGET != HWY_SCALAR
    const hn::Full128<float> four;
    for (std::size_t quarter = 0; uncached && quarter < 6; ++quarter) {
      hn::Stream(hn::Load(four, own + quarter * 4 * kLanes), four,
                 reinterpret_cast<float*>(vertices) + 4 * quarter);
    }
    if (uncached) return;
#endif
    for (std::size_t quarter = 0; quarter < 6; ++quarter)
      std::memcpy(vertices + 16 * quarter, own + quarter * 4 * kLanes, 16);
  }

 private:
  // Transposes each four lanes.
  HWY_INLINE void weave(std::size_t quarter, Float a, Float b, Float c, Float d) {
    float* const words = &words_[quarter * 4 * kLanes];
#if HWY_TARGET != HWY_SCALAR
    const Float ac_low = hn::InterleaveLower(kFloats, a, c);
    const Float ac_high = hn::InterleaveUpper(kFloats, a, c);
    const Float bd_low = hn::InterleaveLower(kFloats, b, d);
    const Float bd_high = hn::InterleaveUpper(kFloats, b, d);
    a = hn::InterleaveLower(kFloats, ac_low, bd_low);
    b = hn::InterleaveUpper(kFloats, ac_low, bd_low);
    c = hn::InterleaveLower(kFloats, ac_high, bd_high);
    d = hn::InterleaveUpper(kFloats, ac_high, bd_high);
#endif
    hn::Store(a, kFloats, words);
    hn::Store(b, kFloats, words + kLanes);
    hn::Store(c, kFloats, words + 2 * kLanes);
    hn::Store(d, kFloats, words + 3 * kLanes);
  }

  HWY_ALIGN std::array<float, 24 * kLanes> words_;
};

// The key of the segment between two joints; 0 if the target wants none.
HWY_INLINE Float segment_keys(const DrawTarget& target, const Float3& before, const Float3& here) {
  if (target.keys == nullptr) return zero();
  return depth_keys(dot(before + here, splat3(target.view.forward)) * splat(0.5F),
                    target.keys->nearest, target.keys->farthest);
}

// The segment that ends on the joint whose first vertex is `top`. Both of its triangles end there,
// so that joint gives it its material and tile.
HWY_INLINE StripRecord segment_to(std::uint32_t top) {
  return {{top - 2, top - 1, top + 1, top - 2, top + 1, top}};
}

struct Joints {
  Float3 position;  // from the camera
  Float half_width, u, weight;
  PaintWords paint;
  Float starts;
  Float3 bias;
  Float sheet_cos, sheet_sin;
};
static_assert(kFloatsIn<Joints> == StripWriter::kRows);

// Writes those that wait: all of them if their strip has ended, or else all but the last.
inline void write_joints(const DrawTarget& target, bool ended) {
  StripWriter& strips = *target.strips;
  if (strips.waiting == 0) return;
  const std::size_t count = strips.waiting - (ended ? 0 : 1);
  if (ended) strips.joints[static_cast<std::size_t>(JointRow::Starts)][1 + count] = 1;
  const auto joints_at = [&](std::size_t lane) HWY_ATTR {
    Joints joints;
    for (std::size_t row = 0; row < StripWriter::kRows; ++row)
      reinterpret_cast<Float*>(&joints)[row] = hn::LoadU(kFloats, &strips.joints[row][lane]);
    return joints;
  };
  const View& view = target.view;
  for (std::size_t first = 0; first < count; first += kLanes) {
    const std::size_t lanes = HWY_MIN(kLanes, count - first);
    const Joints here = joints_at(first + 1);
    const Joints next = joints_at(first + 2);
    const Mask starts = here.starts > zero();
    const Float3 before = select(starts, here.position, joints_at(first).position);
    const Float3 tangent =
        select(next.starts > zero(), here.position, next.position) - before + here.bias;
    const Float3 normal = sideways(view, tangent, here.position);
    Float3 side = side_or(normal, splat3(view.up));
    // Where there is no side to find, the last one serves.
    const Mask lost =
        hn::AndNot(hn::Or(starts, has_direction(dot(normal, normal))), hn::FirstN(kFloats, lanes));
    for_each_lane(lost, [&](std::size_t lane) HWY_ATTR {
      const glm::vec3 last = lane == 0 ? strips.side : lane_of3(side, lane - 1);
      for (glm::length_t axis = 0; axis < 3; ++axis) lane_of(side, lane, axis) = last[axis];
    });
    strips.side = lane_of3(side, lanes - 1);
    if (const Mask turns = hn::And(here.sheet_sin != zero(), hn::FirstN(kFloats, lanes));
        !hn::AllFalse(kFloats, turns)) {
      const Float3 toward = unit_or(cross(tangent, side), splat3(view.forward));
      side = select(turns, side * here.sheet_cos + toward * here.sheet_sin, side);
    }

    WovenJoints woven;
    woven.weave(here.position, side * here.half_width, here.u, here.weight, here.paint);
    Float keys = segment_keys(target, before, here.position);
    std::byte* const vertices = strips.vertices.claim(lanes * WovenJoints::kBytes);
    if (vertices == nullptr) break;
    for (std::size_t lane = 0; lane < lanes; ++lane)
      woven.write(lane, vertices + lane * WovenJoints::kBytes, strips.uncached);
    for_each_lane(hn::AndNot(starts, hn::FirstN(kFloats, lanes)), [&](std::size_t lane) HWY_ATTR {
      target.records->write(segment_to(strips.next_index + 2 * static_cast<std::uint32_t>(lane)));
      if (target.keys != nullptr) target.keys->range.write(lane_of(keys, lane));
    });
    strips.next_index += 2 * static_cast<std::uint32_t>(lanes);
  }
  strips.waiting -= count;
  for (auto& row : strips.joints) std::memmove(row.data(), &row[count], 2 * sizeof(float));
}

// Takes the first `count` lanes; more than kLanes means all of them.
HWY_INLINE void add_joints(const DrawTarget& target, const Joints& joints, std::size_t count) {
  StripWriter& strips = *target.strips;
  for (std::size_t row = 0; row < StripWriter::kRows; ++row) {
    hn::StoreU(reinterpret_cast<const Float*>(&joints)[row], kFloats,
               &strips.joints[row][1 + strips.waiting]);
  }
  strips.waiting += HWY_MIN(count, kLanes);
  if (strips.waiting > StripWriter::kMostWaiting) write_joints(target, false);
}

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
