// The step that applies the forces, and the single pass that does it with what usually follows.
#if defined(MOTE_MOTION_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_MOTION_INL
#undef MOTE_MOTION_INL
#else
#define MOTE_MOTION_INL
#endif

#include "vm/src/kernels/simd/bounds-inl.hpp"
#include "vm/src/kernels/simd/kernel-inl.hpp"
#include "vm/src/kernels/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

// For dv/dt = a − k v over a time h:  v' = decay v + first a,  x' = x + first v + second a.
struct Weights {
  Float decay, first, second;
};

HWY_INLINE Weights weights(Float drag_sum, Float dt) {
  const Float z = drag_sum * dt;
  // second / h² = (z − 1 + e^−z) / z², which cancels for small z; its series does not.
  const Float small_second =
      polynomial(z, 1.0 / 2, -1.0 / 6, 1.0 / 24, -1.0 / 120, 1.0 / 720, -1.0 / 5040, 1.0 / 40320,
                 -1.0 / 362880, 1.0 / 3628800, -1.0 / 39916800);
  const Float small_first = one() - z * small_second;
  Weights result = {one() - z * small_first, small_first, small_second};
  const Mask small = abs(z) < one();
  if (!hn::AllTrue(kFloats, small)) {
    const Float decay = exp(hn::Neg(z));
    const Float first = (one() - decay) / z;
    result = {select(small, result.decay, decay), select(small, result.first, first),
              select(small, result.second, (one() - first) / z)};
  }
  return {result.decay, result.first * dt, result.second * dt * dt};
}

// Drag would otherwise take a velocity down to denormals, which are slow.
HWY_INLINE Float settled(Float speed) {
  return hn::IfThenZeroElse(abs(speed) < splat(1e-15F), speed);
}

struct Motion {
  Float3 position, velocity;
  Float age;
};

// Where an Integrate's operands start. The last three are a Motion.
struct IntegrateAt {
  static constexpr std::size_t kForce = 0, kDrag = 3, kDt = 4, kPosition = 5, kVelocity = 8,
                               kAge = 11;
};

HWY_INLINE Motion advanced(const Motion& now, const Float3& force, const Weights& step, Float dt) {
  const Float3 next = now.velocity * step.decay + force * step.first;
  return {now.position + (now.velocity * step.first + force * step.second),
          {settled(next.x), settled(next.y), settled(next.z)},
          now.age + dt};
}

// Whether position, velocity and age are seven channels in a row, as the compiler lays them out.
HWY_INLINE bool moves_in_place(const Instruction& integrate) {
  const Operand* const motion = integrate.operands + IntegrateAt::kPosition;
  for (std::size_t i = 0; i < kFloatsIn<Motion>; ++i) {
    if (motion[i].bank != Bank::Channel || motion[i].index != motion[0].index + i) return false;
  }
  return true;
}

// Whether any of its operands from `first` up to the position varies.
HWY_INLINE bool step_varies(const Machine& machine, const Instruction& integrate,
                            std::size_t first) {
  std::uint8_t varies = 0;
  for (std::size_t i = first; i < IntegrateAt::kPosition; ++i)
    varies |= machine.flag(integrate.operands[i]);
  return varies != 0;
}

// All lanes share the drag and `dt`. `rest` is KillNonFinite, KillAge and, for a lone member,
// perhaps Bounds. `watcher` may change each result.
template <Form ForceForm, bool KeepsVelocity = false, class Watcher>
HWY_INLINE void advance_and_kill(Machine& machine, const Instruction& integrate,
                                 std::span<const Instruction> rest, Watcher& watcher) {
  const Operand* operands = integrate.operands;
  const Reader<Float> lives(machine, rest[1].operands);
  const Rows rows = {machine.address(operands[IntegrateAt::kPosition]), machine.channels().stride};
  const std::size_t count = machine.count;
  const Reader<Float3> forces(machine, operands + IntegrateAt::kForce);
  const Float seconds = splat(machine.read(operands[IntegrateAt::kDt])[0]);
  const Weights step = weights(splat(machine.read(operands[IntegrateAt::kDrag])[0]), seconds);
  const Prefetcher<8> prefetcher(machine, count);
  Spread spread_x(machine, 0);
  Spread spread_y(machine, 1);
  Spread spread_z(machine, 2);
  Float flaws = zero();
  const auto advance_word = [&](std::size_t word, auto whole) HWY_ATTR {
    prefetcher.at(word * kRowAlign);
    std::uint32_t bits = 0;
    for (std::size_t part = 0; part < kRowAlign; part += kLanes) {
      const std::size_t lane = word * kRowAlign + part;
      const Mask used = hn::FirstN(kFloats, whole ? kLanes : count - HWY_MIN(lane, count));
      Motion now{};
      for (std::size_t i = 0; i < kFloatsIn<Motion>; ++i)
        reinterpret_cast<Float*>(&now)[i] = hn::Load(kFloats, rows.row(i) + lane);
      Motion next = advanced(now, forces.at<ForceForm>(lane), step, seconds);
      if constexpr (KeepsVelocity) next.velocity = now.velocity;
      watcher.see(lane, used, now, next);
      for (std::size_t i = 0; i < kFloatsIn<Motion>; ++i)
        hn::Store(reinterpret_cast<Float*>(&next)[i], kFloats, rows.row(i) + lane);
      // Not finite if any of them is not, fused or otherwise.
      flaws = hn::MulAdd(next.position.x, next.velocity.x,
                         hn::MulAdd(next.position.y, next.velocity.y,
                                    hn::MulAdd(next.position.z, next.velocity.z, flaws)));
      bits |= mask_bits(too_old(lives.at(lane), next.age)) << part;
      whole ? spread_x.add(next.position.x) : spread_x.add(next.position.x, used);
      whole ? spread_y.add(next.position.y) : spread_y.add(next.position.y, used);
      whole ? spread_z.add(next.position.z) : spread_z.add(next.position.z, used);
    }
    return bits;
  };
  std::uint32_t any = 0;
  const auto mark = [&](std::size_t word, std::uint32_t bits) {
    machine.dead.lanes[word] |= static_cast<std::uint16_t>(bits);
    any |= bits;
  };
  const std::size_t words = count / kRowAlign;
  for (std::size_t word = 0; word < words; ++word) mark(word, advance_word(word, std::true_type()));
  if (count % kRowAlign != 0)
    mark(words, advance_word(words, std::false_type()) & ((1U << count % kRowAlign) - 1));
  machine.dead.any = machine.dead.any || any != 0;
  const bool measures = rest.size() == 3;
  if (measures) {
    spread_x.save(machine, 0);
    spread_y.save(machine, 1);
    spread_z.save(machine, 2);
    float& reach = machine.bounds.spread.high[RunningBounds::kReachAxis][0];
    reach = HWY_MAX(machine.read(rest[2].operands[0])[0], reach);
  }
  if (!watcher.finish(measures) || !hn::AllTrue(kFloats, flaws * zero() == zero()))
    kill_non_finite_lanes(machine, rest[0]);
}

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
