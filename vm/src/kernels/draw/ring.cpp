// Ring: a strip between two circles about each particle, found and written a vector of joints at a
// time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/draw/ring.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/draw/joints-inl.hpp"
#include "vm/src/kernels/simd/math-inl.hpp"
#include "vm/src/program/drawing.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// One particle's, from the camera and in the world's units.
struct RingShape {
  struct Circle {
    glm::vec3 center;
    float radius;
    glm::vec4 color;
  };

  Circle inner, outer;
  glm::vec3 start;    // from a centre to the first joint of a circle of radius 1
  glm::vec3 quarter;  // and to a quarter of a turn anticlockwise from that
  float turns;        // of its arc, from −1 to 1
};

// Towards having no effect, which each blend has its own way to.
HWY_INLINE Float4 faded(const glm::vec4& color, Float strength, Blend blend) {
  const bool darkens = blend == Blend::Premultiplied || blend == Blend::Subtractive;
  const auto part = [&](float own) HWY_ATTR {
    if (blend == Blend::Multiply) return mix(one(), splat(own), strength);
    return darkens ? splat(own) * strength : splat(own);
  };
  return {part(color.r), part(color.g), part(color.b), splat(color.a) * strength};
}

class Rings {
 public:
  Rings(const Machine& machine, const Instruction& instruction, OperandCursor cursor)
      : machine_(machine),
        target_(*machine.drawing.target),
        segments_(ring_segments(cursor.real()[0])),
        inner_radii_(cursor.real()),
        heights_(cursor.real()),
        outer_heights_(cursor.real()),
        arcs_(cursor.real()),
        fades_(cursor.vector<2>()),
        aspects_(cursor.real()),
        normals_(cursor.vector()),
        ups_(cursor.vector()),
        faces_camera_(cursor.real()[0] != 0),
        inner_colors_(cursor.vector<4>()),
        outer_colors_(cursor.vector<4>()),
        repeats_(cursor.real()),
        scrolls_(cursor.real()),
        look_(machine.binding.program->looks[cursor.rest()->index]),
        colors_(paint_colors(cursor)),
        paints_(machine, cursor),
        positions_(cursor.vector()),
        sizes_(cursor.real()),
        rotations_(cursor.real()),
        values_(machine, instruction, look_) {}

  // Returns the number of segments.
  std::uint32_t draw(std::size_t lane) {
    const RingShape shape = shape_of(lane);
    if (shape.turns == 0) return 0;
    StripWriter& strips = *target_.strips;
    const std::size_t bytes = joint_bytes(target_);
    std::byte* const vertices = strips.vertices.claim((segments_ + 1) * bytes);
    if (vertices == nullptr) return 0;
    const float arc_metres = std::abs(shape.turns) * kPi * std::max(sizes_[lane], 0.0F);
    for (std::uint32_t first = 0; first <= segments_; first += kLanes) {
      const Float joints = hn::Iota(kFloats, static_cast<float>(first));
      Float shares = share_at(shape, joints);
      WovenJoints woven;
      weave(woven, lane, shape, shares);
      Float keys = keys_at(shape, share_at(shape, joints - splat(0.5F)));
      for (std::uint32_t at = 0; at < kLanes && first + at <= segments_; ++at) {
        std::byte* const own = vertices + (first + at) * bytes;
        if (values_.count() == 0) {
          woven.write(at, own, strips.uncached);
        } else {
          std::array<float, kMaxPixelValues> values;
          values_.write(lane, lane_of(shares, at) * arc_metres, values.data(), 1);
          woven.write(at, own, values.data(), values_.count());
        }
        if (first + at != 0) write_segment(target_, strips.next_index, lane_of(keys, at));
        strips.next_index += 2;
      }
    }
    return segments_;
  }

 private:
  // The last four of a Paint's operands, at which the cursor is.
  static VectorLanes<4> paint_colors(OperandCursor cursor) {
    cursor.immediate();
    for (std::size_t skipped = 1; skipped < kPaintOperands - 4; ++skipped) cursor.real();
    return cursor.vector<4>();
  }

  // Its right and up, before its rotation, as a Sprite's or a Billboard's are.
  [[nodiscard]] std::pair<glm::vec3, glm::vec3> axes_of(std::size_t lane,
                                                        const glm::vec3& center) const {
    const View& view = target_.view;
    if (faces_camera_) return {view.right, view.up};
    const glm::vec3 vertical(0, 1, 0);
    if (std::isinf(normals_[lane].x)) {
      const glm::vec3 up = vm::unit_or(ups_[lane], vertical);
      return {vm::unit_or(glm::cross(view.perspective ? center : view.forward, up), view.right),
              up};
    }
    const glm::vec3 normal = vm::unit_or(normals_[lane], vertical);
    const glm::vec3 right = vm::unit_or(glm::cross(ups_[lane], normal),
                                        vm::unit_or(glm::cross(vertical, normal), {1, 0, 0}));
    return {right, glm::cross(normal, right)};
  }

  [[nodiscard]] RingShape shape_of(std::size_t lane) const {
    const float scale = drawn_scale(machine_, lane);
    const glm::vec3 center = drawn_position(machine_, lane, positions_[lane]);
    const auto [right, up] = axes_of(lane, center);
    const glm::vec3 rise = glm::cross(right, up) * scale;
    const SinCos turn = sin_cos_degrees(splat(rotations_[lane] * target_.hand));
    const float sin = hn::GetLane(turn.sin);
    const float cos = hn::GetLane(turn.cos);
    const float tallness = std::abs(aspects_[lane]) > kLeastAspect ? 1 / aspects_[lane] : 0;
    const auto circle = [&](float radius, float height, const glm::vec4& color) {
      return RingShape::Circle{center + rise * height, radius > 0 ? radius * scale : 0,
                               colors_[lane] * color};
    };
    return {circle(inner_radii_[lane], heights_[lane], inner_colors_[lane]),
            circle(sizes_[lane] / 2, outer_heights_[lane], outer_colors_[lane]),
            (up * cos - right * sin) * tallness, -(right * cos + up * sin),
            std::isnan(arcs_[lane]) ? 0 : held(arcs_[lane] * target_.hand / 360, -1, 1)};
  }

  // Of the way from the arc's start. The joints always go anticlockwise, so the front stays put.
  [[nodiscard]] HWY_INLINE Float share_at(const RingShape& shape, Float joints) const {
    const Float share = joints / splat(static_cast<float>(segments_));
    return shape.turns < 0 ? one() - share : share;
  }

  [[nodiscard]] HWY_INLINE Float keys_at(const RingShape& shape, Float shares) const {
    if (target_.keys == nullptr) return zero();
    const SinCos angle = sin_cos_turns(shares * splat(shape.turns));
    const Float3 out = splat3(shape.start) * angle.cos + splat3(shape.quarter) * angle.sin;
    return segment_keys(target_, splat3(shape.inner.center) + out * splat(shape.inner.radius),
                        splat3(shape.outer.center) + out * splat(shape.outer.radius));
  }

  [[nodiscard]] HWY_INLINE Float strength_at(std::size_t lane, const RingShape& shape,
                                             Float shares) const {
    const auto ramp = [&](Float share, float degrees) HWY_ATTR {
      return degrees > 0 ? min(share * splat(360 * std::abs(shape.turns) / degrees), one()) : one();
    };
    return min(ramp(shares, fades_[lane].x), ramp(one() - shares, fades_[lane].y));
  }

  HWY_INLINE void weave(WovenJoints& woven, std::size_t lane, const RingShape& shape,
                        Float shares) const {
    const SinCos angle = sin_cos_turns(shares * splat(shape.turns));
    const Float3 out = splat3(shape.start) * angle.cos + splat3(shape.quarter) * angle.sin;
    const Float3 onward = splat3(shape.quarter) * angle.cos - splat3(shape.start) * angle.sin;
    const auto words = std::bit_cast<std::array<float, 4>>(paints_[lane]);
    const PaintWords paint = {zero(), zero(), splat(words[2]), splat(words[3])};
    const Float strength = strength_at(lane, shape, shares);
    const Float widest = splat(std::max(shape.inner.radius, shape.outer.radius));
    const auto edge = [&](const RingShape::Circle& circle) HWY_ATTR {
      return JointEdge{splat3(circle.center) + out * splat(circle.radius),
                       with_color(paint, faded(circle.color, strength, look_.blend())),
                       stretch_word(share_of(splat(circle.radius), widest), one())};
    };
    const Float3 across = splat3(shape.outer.center - shape.inner.center) +
                          out * splat(shape.outer.radius - shape.inner.radius);
    woven.weave(edge(shape.inner), edge(shape.outer),
                texture_u(splat(repeats_[lane]), splat(scrolls_[lane]), shares), one(),
                normal_word(unit_or(cross(across, onward), zero3())));
  }

  const Machine& machine_;
  const DrawTarget& target_;
  // In the order of the operands.
  std::uint32_t segments_;
  Lanes inner_radii_;
  Lanes heights_;
  Lanes outer_heights_;
  Lanes arcs_;
  VectorLanes<2> fades_;
  Lanes aspects_;
  VectorLanes<3> normals_;
  VectorLanes<3> ups_;
  bool faces_camera_;
  VectorLanes<4> inner_colors_;
  VectorLanes<4> outer_colors_;
  Lanes repeats_;
  Lanes scrolls_;
  const Look& look_;
  VectorLanes<4> colors_;
  PaintReader paints_;
  VectorLanes<3> positions_;
  Lanes sizes_;
  Lanes rotations_;
  JointValues values_;
};

void ring(Machine& machine, const Instruction& instruction) {
  Rings rings(machine, instruction, {machine, instruction});
  Shown* shown = machine.drawing.shown;
  for (const Member& member : machine.binding.members) {
    for (std::size_t lane = member.first; lane < member.first + member.count; ++lane)
      shown->segments += rings.draw(lane);
    ++shown;
  }
}

void add_kernels(KernelTable& table) {
  enter<Op::Ring>(table, ring,
                  "segments innerRadius height outerHeight arc arcFade:2 aspect normal:3 up:3 "
                  "faceCamera innerColor:4 outerColor:4 repeat scroll look variant tile:3 lit "
                  "color:4 position:3 size rotation values");
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_ring_kernel(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
