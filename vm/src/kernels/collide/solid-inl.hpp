// Sweeps spheres against a Solid, a vector of them at a time.
#if defined(MOTE_SOLID_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_SOLID_INL
#undef MOTE_SOLID_INL
#else
#define MOTE_SOLID_INL
#endif

#include "vm/src/collision/scene.hpp"
#include "vm/src/kernels/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

struct Nearness {
  Float distance;  // negative inside
  Float3 normal;
};

// `point` is from the centre of a solid that is not a plane.
HWY_INLINE Nearness nearness(const Solid& solid, const Float3& point) {
  const Matrix axes = {splat3(solid.axes[0]), splat3(solid.axes[1]), splat3(solid.axes[2])};
  const Float3 own = {dot(point, axes.x), dot(point, axes.y), dot(point, axes.z)};
  const Float3 beyond = Float3{abs(own.x), abs(own.y), abs(own.z)} - splat3(solid.half);
  const Float3 outside = {max(beyond.x, zero()), max(beyond.y, zero()), max(beyond.z, zero())};
  const Float distance = length(outside);
  // From inside, the way out is through the nearest face.
  const Float deepest = max(beyond.y, max(beyond.x, beyond.z));
  const Mask by_y = beyond.y == deepest;
  const Mask by_x = hn::AndNot(by_y, beyond.x == deepest);
  const Float3 face = {hn::IfThenElseZero(by_x, one()), hn::IfThenElseZero(by_y, one()),
                       hn::IfThenZeroElse(hn::Or(by_x, by_y), one())};
  const Mask is_outside = distance > splat(1e-15F);
  const Float3 way = select(is_outside, outside * (one() / distance), face);
  const auto toward = [](Float size, Float side)
                          HWY_ATTR { return select(side < zero(), hn::Neg(size), size); };
  return {select(is_outside, distance, deepest) - splat(solid.rounding),
          axes * Float3{toward(way.x, own.x), toward(way.y, own.y), toward(way.z, own.z)}};
}

// As a Probe and a Touch of contact.hpp.
struct Probes {
  Float3 from, path;
  Float radius, skin;
};

struct Touches {
  Float fraction, depth;
  Float3 normal;
};

inline constexpr float kNoTouch = Touch().fraction;

// `probes` are from the solid's centre, as seen from the solid. Only the `open` lanes can touch.
HWY_INLINE Touches sweep_solid(const Solid& solid, const Probes& probes, Mask open) {
  const Float touching = probes.skin * splat(0.5F);
  Float fraction = zero();
  Nearness near = {dot(probes.from, splat3(solid.axes[1])), splat3(solid.axes[1])};
  Float gap;
  Float slope;
  for (int step = 0;; ++step) {
    if (!solid.plane) near = nearness(solid, probes.from + probes.path * fraction);
    gap = near.distance - probes.radius;
    slope = dot(near.normal, probes.path);
    open = hn::And(open, gap + slope * (one() - fraction) < touching);
    const Mask closing = hn::And(open, gap >= touching);
    if (solid.plane || step == kNewtonSteps || hn::AllFalse(kFloats, closing)) break;
    fraction =
        select(closing, min(fraction - (gap - touching * splat(0.5F)) / slope, one()), fraction);
  }
  const Float clear = gap - slope * fraction - probes.skin;
  const Float arrival =
      min(share_of(max(clear, zero()), hn::Neg(slope)), solid.plane ? one() : fraction);
  return {select(open, arrival, splat(kNoTouch)), max(hn::Neg(clear), zero()), near.normal};
}

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
