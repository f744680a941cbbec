// The arithmetic of a particle's own axes.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/simulate/axes.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/simd/kernel-inl.hpp"
#include "vm/src/kernels/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

HWY_INLINE Float3 unit_or_up(const Float3& vector) {
  const Float size = length(vector);
  return select(size > splat(1e-15F), vector * (one() / size), {zero(), one(), zero()});
}

// By Rodrigues' formula.
HWY_INLINE Matrix turn_about(const Float3& axis, Float degrees) {
  const Float3 unit = unit_or_up(axis);
  const SinCos by = sin_cos_degrees(degrees);
  const Float3 kept = unit * (one() - by.cos);
  const Float3 swept = unit * by.sin;
  return {kept * unit.x + Float3{by.cos, swept.z, hn::Neg(swept.y)},
          kept * unit.y + Float3{hn::Neg(swept.z), by.cos, swept.x},
          kept * unit.z + Float3{swept.y, hn::Neg(swept.x), by.cos}};
}

// Where `up` tells nothing it takes the shortest turn, as a Mesh does.
HWY_INLINE Matrix heading(const Float3& direction, const Float3& up) {
  const Float3 unit = unit_or_up(direction);
  const Float3 first = {unit.y * up.z, unit.z * up.x, unit.x * up.y};
  const Float3 side = cross(unit, up);
  const Mask tells = dot(side, side) > dot(first, first) * splat(1e-8F) + splat(1e-30F);
  const Float lean = share_of(unit.x, one() + unit.y);
  const Float3 shortest = {one() - unit.x * lean, hn::Neg(unit.x), hn::Neg(unit.z * lean)};
  const Float3 top = normalize(cross(select(tells, side, shortest), unit));
  return {cross(unit, top), unit, top};
}

HWY_INLINE Float3 transform(const Matrix& columns, const Float3& scale, const Float3& vector) {
  return columns * Float3{vector.x * scale.x, vector.y * scale.y, vector.z * scale.z};
}

// In a shorter time the rounding of the two positions would show.
HWY_INLINE Float3 pace(const Float3& start, const Float3& end, Float dt, const Float3& last) {
  return select(dt > splat(5e-4F), (end - start) * (one() / dt), last);
}

void add_kernels(KernelTable& table) {
  lift<Op::Axes, turn_about>(table);
  lift<Op::Heading, heading>(table);
  lift<Op::Transform, transform>(table);
  lift<Op::Pace, pace>(table);
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_axes_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
