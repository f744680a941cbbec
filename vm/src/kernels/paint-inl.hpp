// What the kernels that write records a vector at a time share. paint.hpp has the scalar forms.
#if defined(MOTE_PAINT_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_PAINT_INL
#undef MOTE_PAINT_INL
#else
#define MOTE_PAINT_INL
#endif

#include "vm/src/kernels/interleave-inl.hpp"
#include "vm/src/kernels/paint.hpp"
#include "vm/src/kernels/reader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

// It is no part of the state, so it may be fused.
HWY_INLINE Float3 drawn_position(const Float3& stored, Float scale, const Float3& offset) {
  return {hn::MulAdd(stored.x, scale, offset.x), hn::MulAdd(stored.y, scale, offset.y),
          hn::MulAdd(stored.z, scale, offset.z)};
}

// The four words of a Paint.
struct PaintWords {
  Float red_green, blue_alpha, material_lit_fade, tiles;
};

class PaintWordReader {
 public:
  HWY_INLINE PaintWordReader(const Machine& machine, const Operand* operands)
      : variants_(machine, operands + 1),
        tiles_(machine, operands + 2),
        lit_(machine, operands + 5),
        colors_(machine, operands + 6),
        last_variant_(
            static_cast<float>(machine.program->looks[operands->index].materials.size() - 1)),
        material_(machine.target->material),
        surface_varies_(variants_.varies() || tiles_.varies() || lit_.varies()) {
    first_ = surface(0);
  }

  [[nodiscard]] HWY_INLINE PaintWords at(std::size_t lane) const {
    const Float4 color = colors_.at(lane);
    const Pair rest = surface_varies_ ? surface(lane) : first_;
    return {from_bits(half(color.r, kLargestHalf) | hn::ShiftLeft<16>(half(color.g, kLargestHalf))),
            from_bits(half(color.b, kLargestHalf) | hn::ShiftLeft<16>(half(color.a, 1))),
            rest.first, rest.second};
  }

 private:
  struct Pair {
    Float first, second;
  };

  static HWY_INLINE Bits whole(Float value, float most) {
    return to_bits(clamp(value, 0, most) + splat(0x1p23F)) & splat_bits(0xFFFF);
  }

  static HWY_INLINE Bits half(Float value, float most) {
    const Float held = clamp(value, 0, most);
    const Bits bits =
        hn::ShiftRight<13>(to_bits(held) + splat_bits(0x1000)) - splat_bits(112 << 10);
    return hn::IfThenElseZero(hn::RebindMask(kBits, held >= splat(0x1p-14F)), bits);
  }

  [[nodiscard]] HWY_INLINE Pair surface(std::size_t lane) const {
    const Float3 tile = tiles_.at(lane);
    return {from_bits((whole(variants_.at(lane), last_variant_) + splat_bits(material_)) |
                      hn::ShiftLeft<16>(whole(lit_.at(lane) * splat(255), 255)) |
                      hn::ShiftLeft<24>(whole(tile.z * splat(255), 255))),
            from_bits(whole(tile.x, 65535) | hn::ShiftLeft<16>(whole(tile.y, 65535)))};
  }

  Reader<Float> variants_;
  Reader<Float3> tiles_;
  Reader<Float> lit_;
  Reader<Float4> colors_;
  Pair first_;
  float last_variant_;
  std::uint32_t material_;
  bool surface_varies_;
};

// Writes the depth_key of each of a page's particles, if the target wants them.
class KeyStore {
 public:
  HWY_INLINE explicit KeyStore(const Machine& machine) : count_(machine.count) {
    KeyWriter* keys = machine.target->keys;
    if (keys == nullptr) return;
    forward_ = machine.target->view.forward;
    nearest_ = keys->nearest;
    farthest_ = keys->farthest;
    keys_ = keys->range.claim(4 * count_);
  }

  HWY_INLINE void store(std::size_t lane, const Float3& position) const {
    if (keys_ == nullptr) return;
    const Float depth = clamp(dot(position, splat3(forward_)), nearest_, farthest_) + zero();
    const Float flipped =
        select(depth < zero(), depth, from_bits(to_bits(depth) ^ splat_bits(0x7FFFFFFF)));
    Interleaver<1>::store(keys_ + 4 * lane, count_ - lane,
                          from_bits(hn::ShiftRight<kDroppedDepthBits>(to_bits(flipped))));
  }

 private:
  std::byte* keys_ = nullptr;
  std::size_t count_;
  glm::vec3 forward_{0};
  float nearest_ = 0;
  float farthest_ = 0;
};

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
