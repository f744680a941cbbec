// Where particles start, and which way they go. Shapes are Y-up before their rotation.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/simulate/shape.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/simd/kernel-inl.hpp"
#include "vm/src/kernels/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

struct Launch {
  Float3 position, direction;
};

HWY_INLINE Float centered(Float fraction) { return fraction - splat(0.5F); }

// On the level unit circle, from +X anticlockwise seen from above.
HWY_INLINE Float3 around(Float turns) {
  const SinCos angle = sin_cos_turns(turns);
  return {angle.cos, zero(), zero() - angle.sin};
}

HWY_INLINE Float3 around_arc(Float arc_degrees, Float fraction) {
  return around(arc_degrees * splat(1.0F / 360) * fraction);
}

HWY_INLINE Launch init_obb(const Float3& center, const Float3& size, const Matrix& rotation,
                           const Dice& dice, const Float3& position) {
  const Float3 offset = {size.x * centered(dice.roll(0)), size.y * centered(dice.roll(1)),
                         size.z * centered(dice.roll(2))};
  return {position + center + rotation * offset, rotation.y};
}

HWY_INLINE Launch init_sphere(const Float3& center, Float radius, Float inner_radius, Float arc,
                              const Matrix& rotation, const Dice& dice, const Float3& position) {
  const Float height = splat(2) * centered(dice.roll(0));
  Float3 outward = around_arc(arc, dice.roll(1)) * sqrt(one() - height * height);
  outward.y = height;
  outward = rotation * outward;
  const Float hollow = share_of(max(inner_radius, zero()), radius);
  const Float reach = radius * cube_root(mix(hollow * hollow * hollow, one(), dice.roll(2)));
  return {position + center + outward * reach, outward};
}

HWY_INLINE Launch init_disc(const Float3& center, Float radius, Float inner_radius, Float arc,
                            const Matrix& rotation, const Dice& dice, const Float3& position) {
  const Float reach = sqrt(mix(inner_radius * inner_radius, radius * radius, dice.roll(0)));
  return {position + center + rotation * (around_arc(arc, dice.roll(1)) * reach), rotation.y};
}

HWY_INLINE Launch init_rect(const Float3& center, Float width, Float depth, const Matrix& rotation,
                            const Dice& dice, const Float3& position) {
  return {position + center + rotation.x * (width * centered(dice.roll(0))) +
              rotation.z * (depth * centered(dice.roll(1))),
          rotation.y};
}

HWY_INLINE Launch init_cone(const Float3& center, Float angle, Float height, Float narrow,
                            const Matrix& rotation, const Dice& dice, const Float3& position) {
  const SinCos opening = sin_cos_degrees(clamp(angle, 0, 89));
  const Float slope = opening.sin / opening.cos;
  const Float wide = narrow + height * slope;
  // The volume below a level grows as the cube of the radius there. This form of the inverse has no
  // difference of radii, so it holds for a cylinder too.
  const Float volume = dice.roll(0);
  const Float radius = cube_root(mix(narrow * narrow * narrow, wide * wide * wide, volume));
  const Float rise = select(wide > splat(1e-10F),
                            volume * share_of(wide * wide + wide * narrow + narrow * narrow,
                                              radius * radius + radius * narrow + narrow * narrow),
                            volume);
  const Float3 sideways = rotation * (around(dice.roll(1)) * sqrt(dice.roll(2)));
  return {position + center + sideways * radius + rotation.y * (height * rise),
          normalize(sideways * slope + rotation.y)};
}

HWY_INLINE Launch init_line(const Float3& from, const Float3& to, const Dice& dice,
                            const Float3& position) {
  return {position + from + (to - from) * dice.roll(0), aside(normalize(to - from), dice.roll(1))};
}

HWY_INLINE Float3 corner(const float* first_x, Int triangle_at) {
  return {hn::GatherIndex(kFloats, first_x, triangle_at),
          hn::GatherIndex(kFloats, first_x + 1, triangle_at),
          hn::GatherIndex(kFloats, first_x + 2, triangle_at)};
}

HWY_INLINE Launch init_mesh(const Mesh* mesh, const Float3& center, Float scale,
                            const Matrix& rotation, const Dice& dice, const Float3& position) {
  const float* floats = mesh->triangles.data();
  const Float area = dice.roll(0);
  Int at = hn::Zero(kInts);  // the chosen triangle's first float
  for (std::size_t span = mesh->triangles.size() / kTriangleFloats; span > 1; span -= span / 2) {
    const Int middle = at + hn::Set(kInts, static_cast<std::int32_t>(span / 2 * kTriangleFloats));
    const Float area_before = hn::GatherIndex(kFloats, floats, middle - hn::Set(kInts, 1));
    at = hn::IfThenElse(hn::RebindMask(kInts, area >= area_before), middle, at);
  }
  const Float3 first = corner(floats, at);
  const Float3 to_second = corner(floats + 3, at) - first;
  const Float3 to_third = corner(floats + 6, at) - first;
  const Float reach = sqrt(dice.roll(1));
  const Float along = dice.roll(2);
  const Float3 point = first + (to_second * (one() - along) + to_third * along) * reach;
  return {position + center + rotation * (point * scale),
          rotation * normalize(cross(to_second, to_third))};
}

HWY_INLINE Float3 init_velocity(const Float3& velocity, Float speed, const Float3& direction,
                                Float spread, Float inherit, const Dice& dice,
                                const Float3& carried, const Float3& sum) {
  const Float3 plain = sum + velocity + carried * inherit;
  const Mask still = speed == zero();
  if (hn::AllTrue(kFloats, still)) return plain;
  // Uniform over the cap: 1 − cos(angle) is uniform, up to 2 sin²(spread / 2).
  const Float half_chord = sin_cos_degrees(clamp(spread, 0, 180) * splat(0.5F)).sin;
  const Float drop = splat(2) * half_chord * half_chord * dice.roll(0);
  const Float3 axis = normalize(direction);
  const Float3 heading =
      axis * (one() - drop) + aside(axis, dice.roll(1)) * sqrt(drop * (splat(2) - drop));
  return select(still, plain, plain + heading * speed);
}

void add_kernels(KernelTable& table) {
  lift<Op::InitOBB, init_obb>(table);
  lift<Op::InitSphere, init_sphere>(table);
  lift<Op::InitDisc, init_disc>(table);
  lift<Op::InitRect, init_rect>(table);
  lift<Op::InitCone, init_cone>(table);
  lift<Op::InitLine, init_line>(table);
  lift<Op::InitMesh, init_mesh>(table);
  lift<Op::InitVelocity, init_velocity>(table);
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_shape_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
