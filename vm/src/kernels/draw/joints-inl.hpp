// What Ribbon, Trail, Beam and Ring share: their first operands, and the vertices of a joint.
#if defined(MOTE_JOINTS_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_JOINTS_INL
#undef MOTE_JOINTS_INL
#else
#define MOTE_JOINTS_INL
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

// The values of an op's pixel program, which are its last operands.
class JointValues {
 public:
  JointValues(const Machine& machine, const Instruction& instruction, const Look& look)
      : count_(machine.drawing.target->values), measures_(look.measures_along) {
    for (std::size_t index = 0; index < count_; ++index)
      lanes_[index] = machine.read(instruction.operands[instruction.input_count - count_ + index]);
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool measures() const { return measures_; }

  // Those of the particle in `lane`, for a joint that is `along` metres from its strip's head.
  void write(std::size_t lane, float along, float* to, std::size_t stride) const {
    for (std::size_t index = 0; index < count_; ++index) to[index * stride] = lanes_[index][lane];
    if (measures_) *to = along;
  }

 private:
  std::array<Lanes, kMaxPixelValues> lanes_;
  std::size_t count_;
  bool measures_;
};

// The texture coordinate at this share of the way along.
HWY_INLINE Float texture_u(Float repeat, Float scroll, Float share) {
  return scroll + select(repeat == zero(), splat(0.5F), share * repeat);
}

// The same, unless the image repeats `every` so many metres.
HWY_INLINE Float texture_u(Float repeat, Float scroll, Float share, Float every, Float along) {
  return select(every == zero(), texture_u(repeat, scroll, share), scroll + along / every);
}

HWY_INLINE Float half_width(Float width, Float scale) {
  return max(width * scale, zero()) * splat(0.5F);
}

HWY_INLINE Float3 line_of_sight(const View& view, const Float3& here) {
  return view.perspective ? here : splat3(view.forward);
}

// As `unit_or`, but a side that lies along an axis is exact.
HWY_INLINE Float3 side_or(const Float3& normal, const Float3& fallback) {
  const Float size = length(normal);
  return select(has_direction(dot(normal, normal)),
                {normal.x / size, normal.y / size, normal.z / size}, fallback);
}

// A half float that is positive and not denormal.
HWY_INLINE Bits positive_half(Float value) {
  return hn::ShiftRight<13>(to_bits(clamp(value, 0x1p-14F, kLargestHalf)) + splat_bits(0x1000)) -
         splat_bits(112 << 10);
}

// StripVertex::stretch. Each part goes with the length over which that coordinate runs here.
HWY_INLINE Float stretch_word(Float of_u, Float of_v) {
  return from_bits(positive_half(of_u) | hn::ShiftLeft<16>(positive_half(of_v)));
}

// StripVertex::normal, from a vector of length 1 or 0.
HWY_INLINE Float normal_word(const Float3& normal) {
  const auto byte = [](Float part) HWY_ATTR {
    return to_bits(clamp(part, -1, 1) * splat(127) + splat(0x1.8p23F)) & splat_bits(0xFF);
  };
  return from_bits(byte(normal.x) | hn::ShiftLeft<8>(byte(normal.y)) |
                   hn::ShiftLeft<16>(byte(normal.z)));
}

// The colour of a Paint, and back.
HWY_INLINE Float4 paint_color(const PaintWords& paint) {
  const auto whole = [](Bits half) HWY_ATTR {
    return from_bits(
        hn::IfThenZeroElse(half == splat_bits(0), hn::ShiftLeft<13>(half + splat_bits(112 << 10))));
  };
  const Bits low = splat_bits(0xFFFF);
  const Bits first = to_bits(paint.red_green);
  const Bits second = to_bits(paint.blue_alpha);
  return {whole(first & low), whole(hn::ShiftRight<16>(first)), whole(second & low),
          whole(hn::ShiftRight<16>(second))};
}

HWY_INLINE PaintWords with_color(const PaintWords& paint, const Float4& color) {
  const auto half = [](Float value) HWY_ATTR {
    return hn::IfThenElseZero(hn::RebindMask(kBits, value >= splat(0x1p-14F)),
                              positive_half(value));
  };
  return {from_bits(half(color.r) | hn::ShiftLeft<16>(half(color.g))),
          from_bits(half(color.b) | hn::ShiftLeft<16>(half(min(one(), color.a)))),
          paint.material_lit_fade, paint.tiles};
}

// What the two vertices of a joint may differ in.
struct JointEdge {
  Float3 position;
  PaintWords paint;
  Float stretch;  // a word
};

// The two StripVertex of a vector of joints, in six quarters of four words each.
class WovenJoints {
 public:
  static constexpr std::size_t kBytes = 2 * sizeof(StripVertex);

  // `normal` is a word.
  HWY_INLINE void weave(const JointEdge& top, const JointEdge& bottom, Float u, Float weight,
                        Float normal) {
    weave(0, top.position.x, top.position.y, top.position.z, u);
    weave(1, zero(), weight, top.paint.red_green, top.paint.blue_alpha);
    weave(2, top.paint.material_lit_fade, top.paint.tiles, top.stretch, normal);
    weave(3, bottom.position.x, bottom.position.y, bottom.position.z, u);
    weave(4, one(), weight, bottom.paint.red_green, bottom.paint.blue_alpha);
    weave(5, bottom.paint.material_lit_fade, bottom.paint.tiles, bottom.stretch, normal);
  }

  // `side` has length 1.
  HWY_INLINE void weave(const Float3& here, const Float3& side, Float half_width, Float u,
                        Float weight, const PaintWords& paint, Float normal) {
    const Float3 across = side * half_width;
    const Float stretch = stretch_word(one(), half_width);
    weave({here + across, paint, stretch}, {here - across, paint, stretch}, u, weight, normal);
  }

  HWY_INLINE void write(std::size_t lane, std::byte* vertices,
                        [[maybe_unused]] bool uncached) const {
    const float* own = words_of(lane);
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

  // With a pixel program's values after each vertex.
  void write(std::size_t lane, std::byte* vertices, const float* values, std::size_t count) const {
    const float* own = words_of(lane);
    for (std::size_t quarter = 0; quarter < 6; ++quarter) {
      std::memcpy(vertices, own + quarter * 4 * kLanes, 16);
      vertices += 16;
      if (quarter % 3 != 2) continue;
      std::memcpy(vertices, values, count * sizeof(float));
      vertices += count * sizeof(float);
    }
  }

 private:
  [[nodiscard]] HWY_INLINE const float* words_of(std::size_t lane) const {
    return &words_[lane % 4 * kLanes + lane / 4 * 4];
  }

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

// The bytes of a joint's two vertices, with their values.
inline std::size_t joint_bytes(const DrawTarget& target) {
  return WovenJoints::kBytes + 2 * sizeof(float) * target.values;
}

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

HWY_INLINE void write_segment(const DrawTarget& target, std::uint32_t top, float key) {
  target.records->write(segment_to(top));
  if (target.keys != nullptr) target.keys->range.write(key);
}

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
