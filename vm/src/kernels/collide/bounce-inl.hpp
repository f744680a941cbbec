// What a touch does to the rest of a particle's step: a bounce or a slide, with Coulomb friction.
//
// The rest of the step is always swept again, and a particle only ever moves along what has been
// swept. So whatever is decided here, it cannot pass through anything.
#if defined(MOTE_BOUNCE_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_BOUNCE_INL
#undef MOTE_BOUNCE_INL
#else
#define MOTE_BOUNCE_INL
#endif

#include "vm/src/kernels/collide/solid-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

// m/s towards a surface. Anything slower is no hit, and does not bounce.
inline constexpr float kLeastHitSpeed = 0.05F;

// The cosine between two normals from which they count as one surface's.
inline constexpr float kSameNormal = 0.999999F;

// What is left of a step.
struct Path {
  Float3 from, to;
  Float3 velocity, end_velocity;
  Float3 acceleration;  // in free flight
  Float seconds;
  Float3 push;         // the part of `to` − `from` that gets it out of an overlap
  Float3 last, older;  // the normals of what it touches at `from`, or zero
};

struct Contact {
  Touches touch;
  Float3 velocity;  // of the surface
  Float radius, bounce, friction, kill;
  Float tag;  // as integer bits
};

// `motion`, less what would take it into the surface or, in a crease or corner, into the others.
HWY_INLINE Float3 along_surfaces(const Float3& motion, const Float3& normal, const Path& path) {
  const Float3 sliding = motion - normal * min(dot(motion, normal), zero());
  const auto enters = [&](const Float3& way, const Float3& other) HWY_ATTR {
    return hn::And(dot(way, other) < zero(), abs(dot(normal, other)) < splat(kSameNormal));
  };
  const Mask by_last = enters(sliding, path.last);
  const Mask creased = hn::Or(by_last, enters(sliding, path.older));
  if (hn::AllFalse(kFloats, creased)) return sliding;
  const Float3 crease = normalize(cross(normal, select(by_last, path.last, path.older)));
  const Float3 following = crease * dot(motion, crease);
  const Float3 third = select(by_last, path.older, path.last);
  const Mask cornered =
      hn::And(enters(following, third), dot(path.last, path.older) < splat(kSameNormal));
  return select(creased, select(cornered, zero3(), following), sliding);
}

// `motion`, made slower by `loss` but not turned back.
HWY_INLINE Float3 slowed(const Float3& motion, Float speed, Float loss) {
  return motion * share_of(max(speed - loss, zero()), speed);
}

struct Outcome {
  Path path;
  Float speed;  // at which it came towards the surface
  Mask stops;   // friction holds it on a surface that is still
};

HWY_INLINE Outcome bounce(const Path& before, const Contact& contact, Float skin) {
  const auto& [fraction, depth, normal] = contact.touch;
  const Float3 travelled = (before.to - before.from) * fraction;
  const Mask stayed = dot(travelled, travelled) < skin * skin * splat(64);
  Path path = before;
  path.from = before.from + travelled;
  path.seconds = before.seconds * (one() - fraction);
  path.last = select(stayed, before.last, zero3());
  path.older = select(stayed, before.older, zero3());

  const Float3 arriving =
      before.velocity + (before.end_velocity - before.velocity) * fraction - contact.velocity;
  const Float leaving = dot(arriving, normal);
  const Float speed = max(hn::Neg(leaving), zero());
  const Float rebound = hn::IfThenElseZero(speed > splat(kLeastHitSpeed), speed * contact.bounce);
  const Float3 tangent = arriving - normal * leaving;
  Float3 velocity = slowed(tangent, length(tangent), contact.friction * (speed + rebound));

  // A hop that would be over within the step is not worth taking.
  const Float3 gain = path.acceleration * path.seconds;
  const Float outward = max(leaving, zero()) + rebound;
  const Mask flies = outward + min(dot(gain, normal), zero()) * splat(0.5F) > zero();
  velocity = select(flies, velocity + normal * outward, along_surfaces(velocity, normal, path));
  const Float3 unheld = velocity + gain;
  const Float3 held = select(flies, unheld, along_surfaces(unheld, normal, path));
  const Float held_speed = length(held);
  const Float grip = contact.friction * length(held - unheld);
  const Float3 end_velocity = slowed(held, held_speed, grip);
  const Float start_speed = length(velocity);
  const Float moving_share =
      select(grip > held_speed, share_of(start_speed, start_speed + (grip - held_speed)), one());

  // Out of this surface, and no further into the last.
  const Float3 pushed = before.push * (one() - fraction);
  const Float opposed = min(dot(normal, path.last), zero());
  path.push =
      pushed + (normal - path.last * opposed) * (max(depth - dot(pushed, normal), zero()) /
                                                 max(one() - opposed * opposed, splat(0.01F)));

  path.to =
      path.from + (((velocity + end_velocity) * (moving_share * splat(0.5F)) + contact.velocity) *
                       path.seconds +
                   path.push);
  path.velocity = velocity + contact.velocity;
  path.end_velocity = end_velocity + contact.velocity;
  path.older = select(dot(normal, path.last) < splat(kSameNormal), path.last, path.older);
  path.last = normal;
  const Float motion = dot(end_velocity, end_velocity) + dot(contact.velocity, contact.velocity);
  return {path, speed, hn::AndNot(flies, motion == zero())};
}

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
