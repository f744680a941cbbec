// The ops that expressions compile to.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/simulate/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/simd/kernel-inl.hpp"
#include "vm/src/kernels/simd/math-inl.hpp"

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
HWY_INLINE Float ordinal(Float bits) {
  return hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::Abs(bits)));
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
  lift<Op::Init, copy>(table);
  lift<Op::Set, copy>(table);
  lift<Op::InitSize, copy>(table);
  lift<Op::Add, add>(table);
  lift<Op::Sub, sub>(table);
  lift<Op::Mul, mul>(table);
  lift<Op::SizeAge, mul>(table);
  lift<Op::Div, div>(table);
  lift<Op::MulAdd, mul_add>(table);
  lift<Op::Mod, mod>(table);
  lift<Op::Min, min>(table);
  lift<Op::Max, max>(table);
  lift<Op::Mix, mix>(table);
  lift<Op::Neg, neg>(table);
  lift<Op::Abs, abs>(table);
  lift<Op::Sign, sign>(table);
  lift<Op::Floor, floor>(table);
  lift<Op::Round, round>(table);
  lift<Op::Sqrt, sqrt>(table);
  lift<Op::Sin, sin>(table);
  lift<Op::Cos, cos>(table);
  lift<Op::Tan, tan>(table);
  lift<Op::Atan2, atan2>(table);
  lift<Op::Exp, exp>(table);
  lift<Op::Exp2, exp2>(table);
  lift<Op::Log, log>(table);
  lift<Op::Log2, log2>(table);
  lift<Op::Pow, pow>(table);
  lift<Op::Less, less>(table);
  lift<Op::LessEqual, less_equal>(table);
  lift<Op::Equal, equal>(table);
  lift<Op::Select, choose>(table);
  lift<Op::Hash, hash>(table);
  lift<Op::Ordinal, ordinal>(table);
  lift<Op::Random, random>(table);
  lift<Op::Rotation, rotation>(table);
  lift<Op::ToWorld, to_world>(table);
  lift<Op::FinalizeInit, to_world>(table);
  lift<Op::ToInstance, to_instance>(table);
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_arithmetic_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
