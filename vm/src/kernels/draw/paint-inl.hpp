// What the kernels that write records a vector at a time share. paint.hpp has the scalar forms.
#if defined(MOTE_PAINT_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_PAINT_INL
#undef MOTE_PAINT_INL
#else
#define MOTE_PAINT_INL
#endif

#include "vm/src/kernels/draw/paint.hpp"
#include "vm/src/kernels/simd/interleave-inl.hpp"
#include "vm/src/kernels/simd/reader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

// Reads the members' placements, lane by lane.
class Placer {
 public:
  HWY_INLINE explicit Placer(const Machine& machine)
      : rows_(machine.drawing.placements), mask_(machine.drawing.placement_mask) {}

  [[nodiscard]] HWY_INLINE Float scale(std::size_t lane) const { return part(3, lane); }

  // It is no part of the state, so it may be fused.
  [[nodiscard]] HWY_INLINE Float3 place(std::size_t lane, const Float3& stored) const {
    const Float times = scale(lane);
    return {hn::MulAdd(stored.x, times, part(0, lane)), hn::MulAdd(stored.y, times, part(1, lane)),
            hn::MulAdd(stored.z, times, part(2, lane))};
  }

 private:
  [[nodiscard]] HWY_INLINE Float part(std::size_t row, std::size_t lane) const {
    return hn::LoadU(kFloats, rows_.row(row) + (lane & mask_));
  }

  Rows rows_;
  std::size_t mask_;
};

// Whether a vector of this squared length has a direction.
HWY_INLINE Mask has_direction(Float squared) {
  return hn::And(squared > splat(1e-30F), squared < splat(1e38F));
}

HWY_INLINE Float3 unit_or(const Float3& vector, const Float3& fallback) {
  const Float squared = dot(vector, vector);
  return select(has_direction(squared), vector * (one() / hn::Sqrt(squared)), fallback);
}

// As `depth_key`, of a depth that is held within the writer's range.
HWY_INLINE Float depth_keys(Float depths, float nearest, float farthest) {
  const Float depth = clamp(depths, nearest, farthest) + zero();
  const Float flipped =
      select(depth < zero(), depth, from_bits(to_bits(depth) ^ splat_bits(0x7FFFFFFF)));
  return from_bits(hn::ShiftRight<kDroppedDepthBits>(to_bits(flipped)));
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
        last_variant_(static_cast<float>(
            machine.binding.program->looks[operands->index].materials.size() - 1)),
        material_(machine.drawing.target->material),
        materials_(machine.drawing.target->materials),
        surface_varies_(materials_ != nullptr || variants_.varies() || tiles_.varies() ||
                        lit_.varies()) {
    first_ = surface(0);
  }

  [[nodiscard]] HWY_INLINE Float4 color(std::size_t lane) const { return colors_.at(lane); }
  [[nodiscard]] HWY_INLINE PaintWords at(std::size_t lane) const { return at(lane, color(lane)); }

  // With another colour than the particle's.
  [[nodiscard]] HWY_INLINE PaintWords at(std::size_t lane, const Float4& color) const {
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
    const Bits material =
        materials_ != nullptr ? hn::LoadU(kBits, materials_ + lane) : splat_bits(material_);
    return {from_bits((whole(variants_.at(lane), last_variant_) + material) |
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
  const std::uint32_t* materials_;
  bool surface_varies_;
};

// Writes the depth_key of each of a page's particles, if the target wants them.
class KeyStore {
 public:
  HWY_INLINE explicit KeyStore(const Machine& machine) : count_(machine.count) {
    KeyWriter* keys = machine.drawing.target->keys;
    if (keys == nullptr) return;
    forward_ = machine.drawing.target->view.forward;
    nearest_ = keys->nearest;
    farthest_ = keys->farthest;
    keys_ = keys->range.claim(4 * count_);
  }

  [[nodiscard]] HWY_INLINE bool wanted() const { return keys_ != nullptr; }
  [[nodiscard]] HWY_INLINE Float depth(const Float3& vector) const {
    return dot(vector, splat3(forward_));
  }

  HWY_INLINE void store(std::size_t lane, const Float3& position) const {
    if (wanted()) store_depth(lane, depth(position));
  }

  // Only if they are wanted.
  HWY_INLINE void store_depth(std::size_t lane, Float depths) const {
    Interleaver<1>::store(keys_ + 4 * lane, count_ - lane, depth_keys(depths, nearest_, farthest_));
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
