// Turns the joints that wait in a StripWriter into vertices and segments, a vector of them at a
// time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/draw/strips.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/interpreter/strands.hpp"
#include "vm/src/kernels/draw/strips-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// The least share of a sheet's length that one of its edges counts as having.
constexpr float kShortestEdge = 1.0F / 256;

// A cubic from one joint to the next. Its slopes at the ends are as long as its chord, so it strays
// from the chord by under a quarter of that. The compiler's bounds rely on this.
class Spline {
 public:
  HWY_INLINE Spline(const Float3& before, const Float3& start, const Float3& end,
                    const Float3& after)
      : start_(start), chord_(end - start), incoming_(start - before) {
    const Float3 own = unit_or(chord_, zero3());
    const Float3 first = heading(incoming_, chord_);
    const Float3 last = heading(chord_, after - end);
    // An end with nothing beyond it mirrors the other, as on a circle.
    const auto or_mirrored = [&](const Float3& wanted, const Float3& other) HWY_ATTR {
      const Float3 mirrored = own * (splat(2) * dot(own, other)) - other;
      return unit_or(wanted, unit_or(mirrored, own)) * length(chord_);
    };
    leaving_ = or_mirrored(first, last);
    arriving_ = or_mirrored(last, first);
  }

  [[nodiscard]] HWY_INLINE Float3 at(float t) const {
    return start_ + blend(t * t * (3 - 2 * t), t * (1 - t) * (1 - t), t * t * (t - 1));
  }

  // One that has no length starts as the one before it ended.
  [[nodiscard]] HWY_INLINE Float3 slope(float t) const {
    if (t == 0) return select(has_direction(dot(chord_, chord_)), leaving_, incoming_);
    return blend(6 * t * (1 - t), (1 - t) * (1 - 3 * t), t * (3 * t - 2));
  }

 private:
  // The direction between two chords of the circle through their ends; zero if one has no length.
  static HWY_INLINE Float3 heading(const Float3& first, const Float3& second) {
    const Float first_squared = dot(first, first);
    const Float second_squared = dot(second, second);
    const Float sum = first_squared + second_squared;
    return first * share_of(second_squared, sum) + second * share_of(first_squared, sum);
  }

  [[nodiscard]] HWY_INLINE Float3 blend(float chord, float leaving, float arriving) const {
    return chord_ * splat(chord) + leaving_ * splat(leaving) + arriving_ * splat(arriving);
  }

  Float3 start_, chord_, incoming_, leaving_, arriving_;
};

// A point of a strip and the way that it runs there.
struct Course {
  Float3 point, tangent;
};

// A vector of the joints that wait, and the pieces that follow each.
class JointWeaver {
 public:
  HWY_INLINE JointWeaver(const DrawTarget& target, std::size_t first, std::size_t lanes)
      : target_(target),
        strips_(*target.strips),
        first_(first),
        lanes_(lanes),
        here_(joints_at(0)),
        starts_(here_.starts > zero()),
        ends_(row_at(JointRow::Starts, 1) > zero()) {}

  HWY_INLINE void write_plain() {
    WovenJoints woven;
    const auto course = [&](float edge) HWY_ATTR {
      return Course{point_at(0, edge), next_point(edge) - last_point(edge)};
    };
    if (strips_.lie == StripLie::Sheet) {
      weave_sheet(woven, here_, course(1), course(-1));
    } else {
      weave_strip(woven, here_, course(0), true);
    }
    Float keys = segment_keys(target_, last_point(0), here_.position);
    const std::size_t bytes = joint_bytes(target_);
    std::byte* const vertices = strips_.vertices.claim(lanes_ * bytes);
    if (vertices == nullptr) return;
    for (std::size_t lane = 0; lane < lanes_; ++lane)
      write_joint(woven, lane, 0, vertices + lane * bytes);
    for_each_lane(hn::AndNot(starts_, hn::FirstN(kFloats, lanes_)), [&](std::size_t lane) HWY_ATTR {
      write_segment(target_, strips_.next_index + 2 * static_cast<std::uint32_t>(lane),
                    lane_of(keys, lane));
    });
    strips_.next_index += 2 * static_cast<std::uint32_t>(lanes_);
  }

  HWY_INLINE void write_smooth() {
    const bool is_sheet = strips_.lie == StripLie::Sheet;
    const Spline top = spline(is_sheet ? 1 : 0);
    const Spline bottom = is_sheet ? spline(-1) : top;
    const Joints next = joints_at(1);
    std::array<WovenJoints, kMaxSmoothPieces> woven;
    HWY_ALIGN std::array<float, kMaxSmoothPieces * kLanes> keys;
    for (std::uint32_t piece = 0; piece < strips_.pieces; ++piece) {
      const float t = share_at(piece);
      const Joints joints = piece == 0 ? here_ : between(here_, next, splat(t));
      const Course upper = {top.at(t), top.slope(t)};
      const Course lower = is_sheet ? Course{bottom.at(t), bottom.slope(t)} : upper;
      is_sheet ? weave_sheet(woven[piece], joints, upper, lower)
               : weave_strip(woven[piece], joints, upper, piece == 0);
      hn::Store(segment_keys(target_, upper.point, lower.point), kFloats, &keys[piece * kLanes]);
    }
    const std::size_t bytes = joint_bytes(target_);
    const float* const starts = strips_.row(JointRow::Starts) + first_;
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      const std::uint32_t pieces = starts[lane + 1] > 0 ? 1 : strips_.pieces;
      std::byte* const vertices = strips_.vertices.claim(pieces * bytes);
      for (std::uint32_t piece = 0; vertices != nullptr && piece < pieces; ++piece) {
        write_joint(woven[piece], lane, share_at(piece), vertices + piece * bytes);
        if (piece != 0 || starts[lane] == 0)
          write_segment(target_, strips_.next_index, keys[piece * kLanes + lane]);
        strips_.next_index += 2;
      }
    }
  }

 private:
  [[nodiscard]] float share_at(std::uint32_t piece) const {
    return static_cast<float>(piece) / static_cast<float>(strips_.pieces);
  }

  [[nodiscard]] HWY_INLINE Float row_at(JointRow row, std::ptrdiff_t ahead) const {
    return hn::LoadU(kFloats, strips_.row(row) + first_ + ahead);
  }

  [[nodiscard]] HWY_INLINE Joints joints_at(std::ptrdiff_t ahead) const {
    Joints joints;
    for (std::size_t row = 0; row < StripWriter::kRows; ++row)
      reinterpret_cast<Float*>(&joints)[row] = row_at(static_cast<JointRow>(row), ahead);
    return joints;
  }

  // `edge` is 0 for a strip's middle, or 1 and −1 for a sheet's top and bottom.
  [[nodiscard]] HWY_INLINE Float3 point_at(std::ptrdiff_t ahead, float edge) const {
    const Float3 middle = {row_at(JointRow::X, ahead), row_at(JointRow::Y, ahead),
                           row_at(JointRow::Z, ahead)};
    if (edge == 0) return middle;
    const Float3 guide = {row_at(JointRow::GuideX, ahead), row_at(JointRow::GuideY, ahead),
                          row_at(JointRow::GuideZ, ahead)};
    return middle + guide * splat(edge);
  }

  // At a strip's ends, these two are the joint's own.
  [[nodiscard]] HWY_INLINE Float3 last_point(float edge) const {
    return select(starts_, point_at(0, edge), point_at(-1, edge));
  }
  [[nodiscard]] HWY_INLINE Float3 next_point(float edge) const {
    return select(ends_, point_at(0, edge), point_at(1, edge));
  }

  [[nodiscard]] Spline spline(float edge) const {
    const Mask ends_soon = hn::Or(ends_, row_at(JointRow::Starts, 2) > zero());
    return {last_point(edge), point_at(0, edge), next_point(edge),
            select(ends_soon, next_point(edge), point_at(2, edge))};
  }

  // The material and tile are the later's, as they are without pieces.
  static HWY_INLINE Joints between(const Joints& from, Joints to, Float t) {
    const Float4 first = paint_color(from.paint);
    const Float4 last = paint_color(to.paint);
    to.paint = with_color(to.paint, {mix(first.r, last.r, t), mix(first.g, last.g, t),
                                     mix(first.b, last.b, t), mix(first.a, last.a, t)});
    to.half_width = mix(from.half_width, to.half_width, t);
    to.u = mix(from.u, to.u, t);
    to.guide = from.guide + (to.guide - from.guide) * t;
    return to;
  }

  static HWY_INLINE void weave_sheet(WovenJoints& woven, const Joints& joints, const Course& top,
                                     const Course& bottom) {
    const Float3 across = top.point - bottom.point;
    const Float top_pace = length(top.tangent);
    const Float share = share_of(top_pace, top_pace + length(bottom.tangent));
    const auto stretch = [&](Float part) HWY_ATTR {
      return stretch_word(max(part, splat(kShortestEdge)), length(across));
    };
    woven.weave({top.point, joints.paint, stretch(share)},
                {bottom.point, joints.paint, stretch(one() - share)}, joints.u, joints.weight,
                normal_word(unit_or(cross(top.tangent + bottom.tangent, across), zero3())));
  }

  // Where there is no side to find, the last one serves.
  HWY_INLINE void find_side(const Float3& across, const Float3& fallback, bool is_joint) {
    side_ = side_or(across, is_joint ? fallback : side_);
    if (!is_joint) return;
    const Mask lost = hn::AndNot(hn::Or(starts_, has_direction(dot(across, across))),
                                 hn::FirstN(kFloats, lanes_));
    for_each_lane(lost, [&](std::size_t lane) HWY_ATTR {
      const glm::vec3 last = lane == 0 ? strips_.side : lane_of3(side_, lane - 1);
      for (glm::length_t axis = 0; axis < 3; ++axis) lane_of(side_, lane, axis) = last[axis];
    });
    strips_.side = lane_of3(side_, lanes_ - 1);
  }

  HWY_INLINE void weave_strip(WovenJoints& woven, const Joints& joints, const Course& course,
                              bool is_joint) {
    const View& view = target_.view;
    const Float3 sight = line_of_sight(view, course.point);
    Float normal = zero();
    Float3 side;
    if (strips_.lie == StripLie::Plane) {
      const Mask lies = has_direction(dot(joints.guide, joints.guide));
      const Float3 up = unit_or(joints.guide, zero3());
      find_side(cross(course.tangent, select(lies, zero3() - up, sight)),
                select(lies, across(up).first, splat3(view.up)), is_joint);
      side = side_ * splat(target_.hand);
      normal = normal_word(select(lies, unit_or(cross(course.tangent, side), up), zero3()));
    } else {
      const Float3 tangent = course.tangent + joints.guide;
      find_side(cross(tangent, sight), splat3(view.up), is_joint);
      side = side_ * splat(target_.hand);
      if (const Mask turns = hn::And(joints.sheet_sin != zero(), hn::FirstN(kFloats, lanes_));
          !hn::AllFalse(kFloats, turns)) {
        const Float3 toward = unit_or(cross(tangent, side), splat3(view.forward));
        side = select(turns, side * joints.sheet_cos + toward * joints.sheet_sin, side);
      }
    }
    woven.weave(course.point, side, joints.half_width, joints.u, joints.weight, joints.paint,
                normal);
  }

  // `t` is the share of the way to the next joint.
  HWY_INLINE void write_joint(const WovenJoints& woven, std::size_t lane, float t,
                              std::byte* vertices) const {
    if (target_.values == 0) return woven.write(lane, vertices, strips_.uncached);
    std::array<float, kMaxPixelValues> values;
    for (std::size_t index = 0; index < target_.values; ++index) {
      const float* const own = strips_.row(StripWriter::kRows + index) + first_ + lane;
      values[index] = t == 0 ? own[0] : own[0] + (own[1] - own[0]) * t;
    }
    woven.write(lane, vertices, values.data(), target_.values);
  }

  const DrawTarget& target_;
  StripWriter& strips_;
  std::size_t first_;
  std::size_t lanes_;
  Joints here_;
  Mask starts_, ends_;
  Float3 side_ = zero3();  // of the piece that was woven last
};

bool finish_strips(const DrawTarget& target) {
  write_joints(target, true);
  return target.strips->in_passes && target.strips->strands->next_pass();
}

void add_kernels(KernelTable& table) { table.finish_strips = finish_strips; }

}  // namespace

void write_joints(const DrawTarget& target, bool ended) {
  StripWriter& strips = *target.strips;
  const bool smooth = strips.pieces > 1;
  const std::size_t held = ended ? 0 : (smooth ? 2 : 1);
  if (strips.waiting <= held) return;
  const std::size_t count = strips.waiting - held;
  if (ended) strips.row(JointRow::Starts)[count] = 1;
  for (std::size_t first = 0; first < count; first += kLanes) {
    const std::size_t lanes = HWY_MIN(kLanes, count - first);
    smooth ? JointWeaver(target, first, lanes).write_smooth()
           : JointWeaver(target, first, lanes).write_plain();
  }
  strips.waiting = held;
  for (std::size_t row = 0; !ended && row < StripWriter::kRows + target.values; ++row)
    std::memmove(strips.row(row) - 1, strips.row(row) - 1 + count, 3 * sizeof(float));
}

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_strip_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
