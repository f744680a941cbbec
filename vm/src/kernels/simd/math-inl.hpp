// Transcendental functions from additions, multiplications and divisions alone, so that they give
// the same bits everywhere. Each reduces its argument and sums a Taylor series. docs/language.md
// states their errors.
#if defined(MOTE_MATH_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_MATH_INL
#undef MOTE_MATH_INL
#else
#define MOTE_MATH_INL
#endif

#include <limits>
#include <numbers>

#include "vm/src/kernels/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

inline constexpr float kPi = std::numbers::pi_v<float>;

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

// Coefficients from the lowest power up.
HWY_INLINE Float polynomial(Float /*x*/, double last) { return splat(static_cast<float>(last)); }
template <class... Higher>
HWY_INLINE Float polynomial(Float x, double lowest, Higher... higher) {
  return splat(static_cast<float>(lowest)) + x * polynomial(x, higher...);
}

struct SinCos {
  Float sin, cos;
};

// Of an angle that is `quarters` right angles more than that of `rest`.
HWY_INLINE SinCos in_quadrant(Float quarters, const SinCos& rest) {
  const auto& [sin, cos] = rest;
  const Bits quadrant = whole_bits(quarters);
  const Mask odd = has_bit(quadrant, 1);
  const Bits sin_sign = hn::ShiftLeft<30>(quadrant & splat_bits(2));
  const Bits cos_sign = hn::ShiftLeft<30>((quadrant + splat_bits(1)) & splat_bits(2));
  return {hn::Xor(select(odd, cos, sin), from_bits(sin_sign)),
          hn::Xor(select(odd, sin, cos), from_bits(cos_sign))};
}

// Of `quarters` right angles plus `rest` radians, where `rest` should be within ±π/4.
HWY_INLINE SinCos sin_cos_reduced(Float quarters, Float rest) {
  const Float x = clamp(rest, -1, 1);  // keeps the result bounded for huge and NaN angles
  const Float xx = x * x;
  const Float sin = x + x * xx * polynomial(xx, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880);
  const Float cos =
      polynomial(xx, 1.0, -1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800);
  return in_quadrant(quarters, {sin, cos});
}

HWY_INLINE SinCos sin_cos(Float radians) {
  // π/2 in parts. The first two are short, so their products with `quarters` are exact.
  constexpr float kHigh = 201.0F / 128;
  constexpr float kMiddle = 127.0F / 262144;
  constexpr auto kLow = static_cast<float>(std::numbers::pi / 2 - double{kHigh} - double{kMiddle});
  const Float quarters = round(radians * splat(2 / kPi));
  return sin_cos_reduced(quarters, radians - quarters * splat(kHigh) - quarters * splat(kMiddle) -
                                       quarters * splat(kLow));
}

// Exact at right angles.
HWY_INLINE SinCos sin_cos_turns(Float turns) {
  const Float exact = turns * splat(4);
  const Float quarters = round(exact);
  return sin_cos_reduced(quarters, (exact - quarters) * splat(kPi / 2));
}

HWY_INLINE SinCos sin_cos_degrees(Float degrees) { return sin_cos_turns(degrees / splat(360)); }

// A unit vector at right angles to the unit vector `axis`.
HWY_INLINE Float3 aside(const Float3& axis, Float turns) {
  const Across sides = across(axis);
  const SinCos angle = sin_cos_turns(turns);
  return sides.first * angle.cos + sides.second * angle.sin;
}

// 2^whole × e^rest, where `whole` is at most 128 and `rest` is within ±ln(2)/2. Results that would
// be denormal are 0.
HWY_INLINE Float exp_reduced(Float whole, Float rest) {
  const Float series =
      polynomial(rest, 1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040);
  const Float half_power = from_bits(hn::ShiftLeft<23>(whole_bits(whole) + splat_bits(126)));
  return hn::IfThenElseZero(whole > splat(-126), (series + series) * half_power);
}

HWY_INLINE Float keep_nan(Float argument, Float result) {
  return select(hn::IsNaN(argument), argument, result);
}

HWY_INLINE Float exp2(Float x) {
  const Float held = clamp(x, -126, 128);
  const Float whole = round(held);
  return keep_nan(x, exp_reduced(whole, (held - whole) * splat(std::numbers::ln2_v<float>)));
}

HWY_INLINE Float exp(Float x) {
  constexpr float kLn2High = 355.0F / 512;
  constexpr auto kLn2Low = static_cast<float>(std::numbers::ln2 - double{kLn2High});
  const Float held = clamp(x, -87.5F, 89);
  const Float whole = round(held * splat(std::numbers::log2e_v<float>));
  return keep_nan(x, exp_reduced(whole, held - whole * splat(kLn2High) - whole * splat(kLn2Low)));
}

// Anything below the least normal float, zero and negatives too, counts as that: the result is
// −126.
HWY_INLINE Float log2(Float x) {
  constexpr std::uint32_t kRootHalf = 0x3F3504F3;
  constexpr std::uint32_t kOne = 0x3F800000;
  const Bits shifted = to_bits(max(x, splat(0x1p-126F))) + splat_bits(kOne - kRootHalf);
  const Float exponent = to_float(hn::ShiftRight<23>(shifted) - splat_bits(127));
  const Float mantissa = from_bits((shifted & splat_bits(0x7FFFFF)) + splat_bits(kRootHalf));
  const Float s = (mantissa - one()) / (mantissa + one());  // ln(mantissa) = 2 atanh(s)
  constexpr double kScale = 2 * std::numbers::log2e;
  const Float result =
      exponent + s * polynomial(s * s, kScale, kScale / 3, kScale / 5, kScale / 7, kScale / 9);
  return select(x < splat(kInfinity), result, x);
}

HWY_INLINE Float log(Float x) { return log2(x) * splat(std::numbers::ln2_v<float>); }

// Whole powers from 0 to 15 are products, so pow(3, 2) is exactly 9. A negative base needs a whole
// power, and otherwise gives 0; so does a base of 0, except to the power 0.
HWY_INLINE Float pow(Float base, Float power) {
  const Mask whole = round(power) == power;
  const Bits power_bits = whole_bits(power);
  Float product = one();
  Float square = base;
  for (std::uint32_t bit = 1; bit <= 8; bit *= 2) {
    product = select(has_bit(power_bits, bit), product * square, product);
    square = square * square;
  }
  const Float magnitude = exp2(power * log2(abs(base)));
  const Float if_negative =
      hn::IfThenElseZero(whole, select(has_bit(power_bits, 1), hn::Neg(magnitude), magnitude));
  const Float general =
      hn::IfThenZeroElse(base == zero(), select(base < zero(), if_negative, magnitude));
  return select(hn::And(whole, hn::And(power >= zero(), power < splat(16))), product, general);
}

// For x of 0 or more.
HWY_INLINE Float cube_root(Float x) { return exp2(log2(x) * splat(1.0F / 3)); }

// In (−π, π]. The sign of a zero does not matter, and the origin gives 0.
HWY_INLINE Float atan2(Float y, Float x) {
  const Mask steep = abs(y) > abs(x);
  const Float ratio = share_of(select(steep, abs(x), abs(y)), select(steep, abs(y), abs(x)));
  const Mask upper = ratio > splat(std::numbers::sqrt2_v<float> - 1);  // past π/8
  const Float t = select(upper, (ratio - one()) / (ratio + one()), ratio);
  Float angle = t * polynomial(t * t, 1.0, -1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11,
                               1.0 / 13, -1.0 / 15, 1.0 / 17);
  angle = select(upper, splat(kPi / 4) + angle, angle);
  angle = select(steep, splat(kPi / 2) - angle, angle);
  angle = select(x < zero(), splat(kPi) - angle, angle);
  return select(y < zero(), hn::Neg(angle), angle);
}

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
