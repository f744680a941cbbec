// Value noise for expressions, and the curl noise of Turbulence.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/simulate/noise.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/simd/kernel-inl.hpp"
#include "vm/src/kernels/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// A lattice point is hashed from the sum of its coordinates times these large odd numbers.
constexpr std::uint32_t kStrideX = 0x9E3779B1;
constexpr std::uint32_t kStrideY = 0x85EBCA77;
constexpr std::uint32_t kStrideZ = 0xC2B2AE3D;

HWY_INLINE Float3 floor3(const Float3& point) {
  return {floor(point.x), floor(point.y), floor(point.z)};
}

HWY_INLINE Bits lattice_bits(const Float3& cell) {
  return hn::Mul(whole_bits(cell.x), splat_bits(kStrideX)) +
         hn::Mul(whole_bits(cell.y), splat_bits(kStrideY)) +
         hn::Mul(whole_bits(cell.z), splat_bits(kStrideZ)) + splat_bits(kGoldenRatio);
}

// Level to the second derivative at both ends.
HWY_INLINE Float ease(Float fraction) {
  const Float t = clamp(fraction, 0, 1);
  return t * t * t * polynomial(t, 10.0, -15.0, 6.0);
}

// The bits of the lattice points before and after a cell along one axis.
struct Sides {
  Bits before, after;
};

HWY_INLINE Sides sides(Float cell, std::uint32_t stride) {
  const Bits wrap = splat_bits(kNoisePeriod - 1);
  const Bits index = whole_bits(cell);
  return {hn::Mul(index & wrap, splat_bits(stride)),
          hn::Mul((index + splat_bits(1)) & wrap, splat_bits(stride))};
}

// Unlike gradient noise it is not 0 at whole numbers, so `noise(id)` works.
HWY_INLINE Float value_noise(const Float3& point) {
  const Float3 cell = floor3(point);
  const Float3 share = {ease(point.x - cell.x), ease(point.y - cell.y), ease(point.z - cell.z)};
  const Sides x = sides(cell.x, kStrideX);
  const Sides y = sides(cell.y, kStrideY);
  const Sides z = sides(cell.z, kStrideZ);
  const auto along_x = [&](Bits rest) HWY_ATTR {
    return mix(to_fraction(mix_bits(rest + x.before)), to_fraction(mix_bits(rest + x.after)),
               share.x);
  };
  const auto along_xy = [&](Bits rest) HWY_ATTR {
    return mix(along_x(rest + y.before), along_x(rest + y.after), share.y);
  };
  const Bits seed = splat_bits(kGoldenRatio);
  const Float unit = mix(along_xy(seed + z.before), along_xy(seed + z.after), share.z);
  return clamp(unit + unit - one(), -1, 1);
}

// Five of the hash's bits, as a number from −15.5 to 15.5.
template <int Shift>
HWY_INLINE Float signed_field(Bits hash) {
  return to_float(hn::ShiftRight<Shift>(hash) & splat_bits(31)) - splat(15.5F);
}

// Each point of a simplex lattice holds an eddy: the curl of (½ − r²)⁴ times a random axis, which
// turns with the phase. A sum of curls has no divergence.
HWY_INLINE Float3 eddy(const Float3& offset, Bits point, const SinCos& phase) {
  const Bits hash = mix_bits(point);
  const Float3 axis =
      Float3{signed_field<1>(hash), signed_field<6>(hash), signed_field<11>(hash)} * phase.cos +
      Float3{signed_field<16>(hash), signed_field<21>(hash), signed_field<26>(hash)} * phase.sin;
  const Float reach = max(splat(0.5F) - dot(offset, offset), zero());
  return cross(axis, offset) * (reach * reach * reach);
}

// The eddy at the corner that is one lattice step away along each axis whose mask is set.
HWY_INLINE Float3 eddy_at(Mask x, Mask y, Mask z, float steps, const Float3& offset, Bits point,
                          const SinCos& phase) {
  const Float unskew = splat(steps / 6);
  const Float3 from_corner = {offset.x - hn::IfThenElseZero(x, one()) + unskew,
                              offset.y - hn::IfThenElseZero(y, one()) + unskew,
                              offset.z - hn::IfThenElseZero(z, one()) + unskew};
  const Bits corner = point + hn::IfThenElseZero(hn::RebindMask(kBits, x), splat_bits(kStrideX)) +
                      hn::IfThenElseZero(hn::RebindMask(kBits, y), splat_bits(kStrideY)) +
                      hn::IfThenElseZero(hn::RebindMask(kBits, z), splat_bits(kStrideZ));
  return eddy(from_corner, corner, phase);
}

HWY_INLINE Float3 curl_noise(const Float3& point, Bits seed, const SinCos& phase) {
  const Float skew = (point.x + point.y + point.z) * splat(1.0F / 3);
  const Float3 cell = floor3({point.x + skew, point.y + skew, point.z + skew});
  const Float unskew = (cell.x + cell.y + cell.z) * splat(1.0F / 6);
  const Float3 offset = point - cell + Float3{unskew, unskew, unskew};
  const Bits origin = lattice_bits(cell) + seed;
  // The simplex's corners are reached by stepping along the axes from the largest offset down.
  const Mask x_over_y = offset.x >= offset.y;
  const Mask y_over_z = offset.y >= offset.z;
  const Mask x_over_z = offset.x >= offset.z;
  const Mask all = hn::FirstN(kFloats, kLanes);
  return eddy(offset, origin, phase) +
         eddy_at(hn::And(x_over_y, x_over_z), hn::AndNot(x_over_y, y_over_z),
                 hn::Not(hn::Or(x_over_z, y_over_z)), 1, offset, origin, phase) +
         eddy_at(hn::Or(x_over_y, x_over_z), hn::Or(hn::Not(x_over_y), y_over_z),
                 hn::Not(hn::And(x_over_z, y_over_z)), 2, offset, origin, phase) +
         eddy_at(all, all, all, 3, offset, origin, phase);
}

// One over the field's root mean square, which is √(2 σ² × 2 × 4π ∫ r⁴ (½ − r²)⁶ dr): σ² = 85.25 is
// the variance of an axis's component, and the lattice has 2 points per unit of volume.
constexpr float kUnitStrength = 4.5892F;

HWY_INLINE Float3 turbulence(Float magnitude, Float frequency, Float octaves, Float turns,
                             const Float3& drift, Float key, const Float3& position,
                             const Float3& sum) {
  const SinCos phase = sin_cos_turns(turns);
  const auto count = static_cast<std::uint32_t>(hn::GetLane(clamp(octaves, 1, 4)));
  Float3 total = sum;
  Float3 point = (position + drift) * frequency;
  Float strength = magnitude * splat(kUnitStrength);
  for (std::uint32_t octave = 0; octave < count; ++octave) {
    // The field is still at lattice points; the shift keeps them off the origin and off each other.
    point = point + Float3{splat(0.31F), splat(0.07F), splat(0.17F)};
    total = total +
            curl_noise(point, to_bits(key) + splat_bits(vm::mix_bits(octave)), phase) * strength;
    point = point * splat(2);
    strength = strength * splat(0.5F);
  }
  return total;
}

HWY_INLINE Float3 shared_turbulence(Float magnitude, Float frequency, Float octaves, Float turns,
                                    const Float3& drift, const Float3& position,
                                    const Float3& sum) {
  return turbulence(magnitude, frequency, octaves, turns, drift, zero(), position, sum);
}

void add_kernels(KernelTable& table) {
  lift<Op::Noise, value_noise>(table);
  lift<Op::Turbulence, turbulence>(table);
  lift<Op::SharedTurbulence, shared_turbulence>(table);
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_noise_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
