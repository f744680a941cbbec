// The ops that expressions compile to.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/kernel-inl.hpp"
#include "vm/src/kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

HWY_INLINE Float copy(Float a) { return a; }
HWY_INLINE Float add(Float a, Float b) { return a + b; }
HWY_INLINE Float sub(Float a, Float b) { return a - b; }
HWY_INLINE Float mul(Float a, Float b) { return a * b; }
HWY_INLINE Float div(Float a, Float b) { return a / b; }
HWY_INLINE Float mul_add(Float a, Float b, Float c) { return a * b + c; }
HWY_INLINE Float mod(Float a, Float b) {
  return hn::IfThenZeroElse(b == zero(), a - b * floor(a / b));
}
HWY_INLINE Float neg(Float a) { return hn::Neg(a); }
HWY_INLINE Float truth(Mask mask) { return hn::IfThenElseZero(mask, one()); }
HWY_INLINE Float sign(Float a) { return truth(a > zero()) - truth(a < zero()); }
HWY_INLINE Float sin(Float a) { return sin_cos(a).sin; }
HWY_INLINE Float cos(Float a) { return sin_cos(a).cos; }
HWY_INLINE Float tan(Float a) {
  const SinCos angle = sin_cos(a);
  return angle.sin / angle.cos;
}
HWY_INLINE Float less(Float a, Float b) { return truth(a < b); }
HWY_INLINE Float less_equal(Float a, Float b) { return truth(a <= b); }
HWY_INLINE Float equal(Float a, Float b) { return truth(a == b); }
HWY_INLINE Float choose(Float test, Float yes, Float no) { return select(test == zero(), no, yes); }
HWY_INLINE Float hash(Float key, Float number) {
  return from_bits(derive_key(to_bits(key), to_bits(number)));
}
HWY_INLINE Float random(Float low, Float high, const Dice& dice) {
  return mix(low, high, dice.roll(0));
}

HWY_INLINE Matrix rotation(const Float3& degrees) {
  const SinCos x = sin_cos_degrees(degrees.x);
  const SinCos y = sin_cos_degrees(degrees.y);
  const SinCos z = sin_cos_degrees(degrees.z);
  const Matrix about_z_after_y = {{z.cos * y.cos, z.sin * y.cos, zero() - y.sin},
                                  {zero() - z.sin, z.cos, zero()},
                                  {z.cos * y.sin, z.sin * y.sin, y.cos}};
  return {about_z_after_y.x, about_z_after_y.y * x.cos + about_z_after_y.z * x.sin,
          about_z_after_y.z * x.cos - about_z_after_y.y * x.sin};
}

HWY_INLINE Float3 to_world(const Float3& point, const Float3& origin) { return point + origin; }
HWY_INLINE Float3 to_instance(const Float3& point, const Float3& origin) { return point - origin; }

void add_kernels(KernelTable& table) {
  table[Op::Init] = table[Op::Set] = table[Op::InitSize] = kernel<copy>;
  table[Op::Add] = kernel<add>;
  table[Op::Sub] = kernel<sub>;
  table[Op::Mul] = table[Op::SizeAge] = kernel<mul>;
  table[Op::Div] = kernel<div>;
  table[Op::MulAdd] = kernel<mul_add>;
  table[Op::Mod] = kernel<mod>;
  table[Op::Min] = kernel<min>;
  table[Op::Max] = kernel<max>;
  table[Op::Mix] = kernel<mix>;
  table[Op::Neg] = kernel<neg>;
  table[Op::Abs] = kernel<abs>;
  table[Op::Sign] = kernel<sign>;
  table[Op::Floor] = kernel<floor>;
  table[Op::Round] = kernel<round>;
  table[Op::Sqrt] = kernel<sqrt>;
  table[Op::Sin] = kernel<sin>;
  table[Op::Cos] = kernel<cos>;
  table[Op::Tan] = kernel<tan>;
  table[Op::Atan2] = kernel<atan2>;
  table[Op::Exp] = kernel<exp>;
  table[Op::Exp2] = kernel<exp2>;
  table[Op::Log] = kernel<log>;
  table[Op::Log2] = kernel<log2>;
  table[Op::Pow] = kernel<pow>;
  table[Op::Less] = kernel<less>;
  table[Op::LessEqual] = kernel<less_equal>;
  table[Op::Equal] = kernel<equal>;
  table[Op::Select] = kernel<choose>;
  table[Op::Hash] = kernel<hash>;
  table[Op::Random] = kernel<random>;
  table[Op::Rotation] = kernel<rotation>;
  table[Op::ToWorld] = table[Op::FinalizeInit] = kernel<to_world>;
  table[Op::ToInstance] = kernel<to_instance>;
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_arithmetic_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
