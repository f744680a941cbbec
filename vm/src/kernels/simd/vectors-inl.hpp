// Vector types, and the basic operations in forms that give the same bits on every target.
// Nothing of Highway's that rounds differently from one target to the next may reach a particle's
// state: no MulAdd, approximations, contrib/math, or conversions of values that are out of range.
#if defined(MOTE_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_VECTORS_INL
#undef MOTE_VECTORS_INL
#else
#define MOTE_VECTORS_INL
#endif

#include <hwy/highway.h>
#include <array>
#include <glm/vec3.hpp>

#include "vm/src/base/limits.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kRowAlign>;
using BitsTag = hn::RebindToUnsigned<FloatTag>;
using IntTag = hn::RebindToSigned<FloatTag>;
inline constexpr FloatTag kFloats;
inline constexpr BitsTag kBits;
inline constexpr IntTag kInts;
inline constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

using Float = hn::Vec<FloatTag>;
using Bits = hn::Vec<BitsTag>;
using Int = hn::Vec<IntTag>;
using Mask = hn::Mask<FloatTag>;

HWY_INLINE Float splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Bits splat_bits(std::uint32_t value) { return hn::Set(kBits, value); }
HWY_INLINE Float zero() { return hn::Zero(kFloats); }
HWY_INLINE Float one() { return splat(1); }
HWY_INLINE Bits to_bits(Float value) { return hn::BitCast(kBits, value); }
HWY_INLINE Float from_bits(Bits bits) { return hn::BitCast(kFloats, bits); }

HWY_INLINE Float select(Mask mask, Float yes, Float no) { return hn::IfThenElse(mask, yes, no); }

// These two return `b` if either is NaN, which is what x86's instructions do.
inline constexpr bool kNativeMinMax =
    HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128;
HWY_INLINE Float min(Float a, Float b) {
  return kNativeMinMax ? hn::Min(a, b) : select(a < b, a, b);
}
HWY_INLINE Float max(Float a, Float b) {
  return kNativeMinMax ? hn::Max(a, b) : select(a > b, a, b);
}

// NaN gives `low`.
HWY_INLINE Float clamp(Float value, float low, float high) {
  return min(max(value, splat(low)), splat(high));
}

HWY_INLINE Float abs(Float value) { return hn::Abs(value); }
HWY_INLINE Float sqrt(Float value) { return hn::Sqrt(max(zero(), value)); }
HWY_INLINE Float mix(Float from, Float to, Float share) { return from + (to - from) * share; }

// Adding 2^23 leaves no room for a fraction, so the sum is rounded, with halves to even.
HWY_INLINE Float round(Float value) {
  const Float magnitude = abs(value);
  const Float whole = (magnitude + splat(0x1p23F)) - splat(0x1p23F);
  return hn::CopySignToAbs(select(magnitude < splat(0x1p23F), whole, magnitude), value);
}

HWY_INLINE Float floor(Float value) {
  const Float nearest = round(value);
  return select(nearest > value, nearest - one(), nearest);
}

// The two's-complement bits of a whole number, held within ±2^30.
HWY_INLINE Bits whole_bits(Float whole) {
  return hn::BitCast(kBits, hn::ConvertTo(kInts, clamp(whole, -0x1p30F, 0x1p30F)));
}

// `bits` is a two's-complement number.
HWY_INLINE Float to_float(Bits bits) { return hn::ConvertTo(kFloats, hn::BitCast(kInts, bits)); }

HWY_INLINE Mask has_bit(Bits bits, std::uint32_t bit) {
  return hn::RebindMask(kFloats, hn::TestBit(bits, splat_bits(bit)));
}

HWY_INLINE Mask too_old(Float life, Float age) { return hn::Not(age < life * splat(kFullLife)); }

// One bit for each lane.
HWY_INLINE std::uint32_t mask_bits(Mask mask) {
  std::uint8_t bytes[8] = {};  // NOLINT(modernize-avoid-c-arrays): Highway writes up to 8
  hn::StoreMaskBits(kFloats, mask, bytes);
  std::uint16_t bits = 0;
  hwy::CopyBytes<2>(bytes, &bits);  // every target is little-endian
  return bits;
}

// For each byte, the numbers of its set bits in order, four bits each.
inline constexpr std::array<std::uint32_t, 256> kSetBits = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    for (std::uint32_t bit = 8; bit-- > 0;) {
      if ((byte >> bit & 1) != 0) table[byte] = table[byte] << 4 | bit;
    }
  }
  return table;
}();

// The lanes whose bits are set, in order, and then any.
HWY_INLINE Int chosen_lanes(std::uint32_t bits) {
  const Int last = hn::Set(kInts, kLanes - 1);
  if constexpr (kLanes > 8) {
    const std::array<std::uint8_t, 8> bytes = {static_cast<std::uint8_t>(bits),
                                               static_cast<std::uint8_t>(bits >> 8)};
    return hn::Compress(hn::Iota(kInts, 0), hn::LoadMaskBits(kInts, bytes.data())) & last;
  } else {
    // Built with GCC, Highway 1.0's Compress copies its whole table on each call.
    return hn::BitCast(kInts, splat_bits(kSetBits[bits]) >> hn::ShiftLeft<2>(hn::Iota(kBits, 0))) &
           last;
  }
}

struct Float3 {
  Float x, y, z;
};

struct Float4 {
  Float r, g, b, a;
};

// One lane of a Float, or of the `index`th Float in a struct of them.
template <class Floats>
HWY_INLINE float& lane_of(Floats& floats, std::size_t lane, std::size_t index = 0) {
  return reinterpret_cast<float*>(&floats)[index * kLanes + lane];
}

HWY_INLINE glm::vec3 lane_of3(Float3& floats, std::size_t lane) {
  return {lane_of(floats, lane), lane_of(floats, lane, 1), lane_of(floats, lane, 2)};
}

// Calls `visit(lane)` for each lane of the mask, in order.
template <class Visit>
HWY_INLINE void for_each_lane(Mask mask, Visit visit) {
  for (std::uint32_t bits = mask_bits(mask); bits != 0; bits &= bits - 1)
    visit(hwy::Num0BitsBelowLS1Bit_Nonzero32(bits));
}

HWY_INLINE Float3 zero3() { return {zero(), zero(), zero()}; }
HWY_INLINE Float3 splat3(const glm::vec3& vector) {
  return {splat(vector.x), splat(vector.y), splat(vector.z)};
}

HWY_INLINE Float3 operator+(const Float3& a, const Float3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Float3 operator-(const Float3& a, const Float3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Float3 operator*(const Float3& a, Float scale) {
  return {a.x * scale, a.y * scale, a.z * scale};
}
HWY_INLINE Float dot(const Float3& a, const Float3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Float3 cross(const Float3& a, const Float3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Float length(const Float3& a) { return hn::Sqrt(dot(a, a)); }
HWY_INLINE Float3 select(Mask mask, const Float3& yes, const Float3& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

// `amount / divisor`, or 0 unless the divisor is positive.
HWY_INLINE Float share_of(Float amount, Float divisor) {
  return hn::IfThenElseZero(divisor > zero(), amount / divisor);
}

// Zero stays zero.
HWY_INLINE Float3 normalize(const Float3& a) { return a * share_of(one(), length(a)); }

// Two unit vectors at right angles to each other and to the unit vector `axis`, by the method of
// Duff and others, "Building an Orthonormal Basis, Revisited" (2017).
struct Across {
  Float3 first, second;
};
HWY_INLINE Across across(const Float3& axis) {
  const Float side = select(axis.y < zero(), splat(-1), one());
  const Float scale = splat(-1) / (side + axis.y);
  const Float skew = axis.x * axis.z * scale;
  return {{one() + side * axis.x * axis.x * scale, zero() - side * axis.x, side * skew},
          {skew, zero() - axis.z, side + axis.z * axis.z * scale}};
}

// By columns.
struct Matrix {
  Float3 x, y, z;
};
HWY_INLINE Float3 operator*(const Matrix& m, const Float3& a) {
  return m.x * a.x + m.y * a.y + m.z * a.z;
}

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
