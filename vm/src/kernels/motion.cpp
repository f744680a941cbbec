// Forces, and the step that applies them.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/motion.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/bounds-inl.hpp"
#include "vm/src/kernels/kernel-inl.hpp"
#include "vm/src/kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

HWY_INLINE Float3 force_field(const Float3& force, const Float3& sum) { return sum + force; }

// −amount × (v − wind) is a linear drag plus a constant force.
struct Forces {
  Float3 sum;
  Float drag;
};
HWY_INLINE Forces drag(Float amount, const Float3& wind, const Float3& sum, Float drag_sum) {
  return {sum + wind * amount, drag_sum + amount};
}

// An infinite radius gives 1 everywhere.
HWY_INLINE Float falloff(Float distance, Float radius) {
  return hn::IfThenElseZero(distance < radius, one() - distance / radius);
}

HWY_INLINE Float3 attract_point(const Float3& point, Float magnitude, Float radius,
                                const Float3& position, const Float3& sum) {
  const Float3 toward = point - position;
  const Float distance = length(toward);
  return sum + toward * share_of(magnitude * falloff(distance, radius), distance);
}

HWY_INLINE Float3 vortex(const Float3& point, const Float3& axis, Float magnitude, Float pull,
                         Float radius, const Float3& position, const Float3& sum) {
  const Float3 unit_axis = normalize(axis);
  const Float3 offset = position - point;
  const Float3 outward = offset - unit_axis * dot(offset, unit_axis);
  const Float distance = length(outward);
  return sum + (cross(unit_axis, outward) * magnitude - outward * pull) *
                   share_of(falloff(distance, radius), distance);
}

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

HWY_INLINE Motion advanced(const Motion& now, const Float3& force, const Weights& step, Float dt) {
  const Float3 next = now.velocity * step.decay + force * step.first;
  return {now.position + (now.velocity * step.first + force * step.second),
          {settled(next.x), settled(next.y), settled(next.z)},
          now.age + dt};
}

template <class Vectors, class Floats, class ForceReader, class StepReader>
HWY_INLINE void advance(Machine& machine, const Instruction& instruction, const ForceReader& forces,
                        const StepReader& drag_sum, const StepReader& dt, const Vectors& positions,
                        const Vectors& velocities, const Floats& ages) {
  const bool weights_vary = drag_sum.varies() || dt.varies();
  const Writer<Motion> writer(machine, instruction.outputs(),
                              weights_vary || forces.varies() || positions.varies() ||
                                  velocities.varies() || ages.varies());
  const Prefetcher<5> prefetcher(machine, writer.lanes());
  Weights step = weights(drag_sum.at(0), dt.at(0));
  for (std::size_t lane = 0; lane < writer.lanes(); lane += kLanes) {
    prefetcher.at(lane);
    if (weights_vary && lane != 0) step = weights(drag_sum.at(lane), dt.at(lane));
    const Motion now = {positions.at(lane), velocities.at(lane), ages.at(lane)};
    writer.store(lane, advanced(now, forces.at(lane), step, dt.at(lane)));
  }
}

void integrate(Machine& machine, const Instruction& instruction) {
  const Operand* operands = instruction.operands;
  const Reader<Float3> forces(machine, operands);
  const Reader<Float> drag_sum(machine, operands + 3);
  const Reader<Float> dt(machine, operands + 4);
  const Reader<Float3> positions(machine, operands + 5);
  const Reader<Float3> velocities(machine, operands + 8);
  const Reader<Float> ages(machine, operands + 11);
  const bool shared_step = !forces.varies() && !drag_sum.varies() && !dt.varies();
  if (shared_step && positions.all_vary() && velocities.all_vary() && ages.varies()) {
    advance(machine, instruction, as_shared(forces), as_shared(drag_sum), as_shared(dt),
            as_rows(positions), as_rows(velocities), as_rows(ages));
  } else {
    advance(machine, instruction, forces, drag_sum, dt, positions, velocities, ages);
  }
}

HWY_INLINE Motion advance_in_place(Rows rows, std::size_t lane, const Float3& force,
                                   const Weights& step, Float dt) {
  Motion motion{};
  auto* parts = reinterpret_cast<Float*>(&motion);
  for (std::size_t i = 0; i < 7; ++i) parts[i] = hn::Load(kFloats, rows.row(i) + lane);
  motion = advanced(motion, force, step, dt);
  for (std::size_t i = 0; i < 7; ++i) hn::Store(parts[i], kFloats, rows.row(i) + lane);
  return motion;
}

bool integrate_and_kill(Machine& machine, const Instruction* first) {
  const Operand* operands = first->operands;
  const Reader<Float3> forces(machine, operands);
  const Reader<Float> drag_sum(machine, operands + 3);
  const Reader<Float> dt(machine, operands + 4);
  const Reader<Float> lives(machine, first[2].operands);
  if (forces.varies() || drag_sum.varies() || dt.varies()) return false;
  // As the compiler lays them out: position, velocity and age in seven channels in a row.
  for (std::uint16_t i = 0; i < 7; ++i) {
    if (operands[5 + i] != Operand{Bank::Channel, i}) return false;
  }
  const Rows rows = {machine.bank(Bank::Channel).first, machine.bank(Bank::Channel).stride};
  const std::size_t count = machine.count;
  const Float3 force = as_shared(forces).at(0);
  const Float seconds = as_shared(dt).at(0);
  const Weights step = weights(as_shared(drag_sum).at(0), seconds);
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
      const Motion next = advance_in_place(rows, lane, force, step, seconds);
      const Float3 sum = next.position + next.velocity;
      flaws = hn::MulAdd(sum.x + sum.y + sum.z, zero(), flaws);  // 0 or NaN, fused or not
      bits |= mask_bits(too_old(lives.at(lane), next.age)) << part;
      const Mask used = hn::FirstN(kFloats, whole ? kLanes : count - HWY_MIN(lane, count));
      whole ? spread_x.add(next.position.x) : spread_x.add(next.position.x, used);
      whole ? spread_y.add(next.position.y) : spread_y.add(next.position.y, used);
      whole ? spread_z.add(next.position.z) : spread_z.add(next.position.z, used);
    }
    return bits;
  };
  std::uint32_t any = 0;
  const auto mark = [&](std::size_t word, std::uint32_t bits) {
    machine.dead[word] |= static_cast<std::uint16_t>(bits);
    any |= bits;
  };
  const std::size_t words = count / kRowAlign;
  for (std::size_t word = 0; word < words; ++word) mark(word, advance_word(word, std::true_type()));
  if (count % kRowAlign != 0)
    mark(words, advance_word(words, std::false_type()) & ((1U << count % kRowAlign) - 1));
  machine.any_dead = machine.any_dead || any != 0;
  if (!hn::AllTrue(kFloats, flaws == zero())) kill_non_finite_lanes(machine, first[1]);
  if (first->fused == 4) {
    spread_x.save(machine, 0);
    spread_y.save(machine, 1);
    spread_z.save(machine, 2);
    float& reach = machine.spread.high[3][0];
    reach = HWY_MAX(machine.read(first[3].operands[0])[0], reach);
  }
  return true;
}

struct Limited {
  Float3 position, velocity;
};
HWY_INLINE Limited limit_speed(Float speed, Float dt, const Float3& start, const Float3& position,
                               const Float3& velocity) {
  const Float limit = max(speed, zero());
  const Float3 moved = position - start;
  const Float distance = length(moved);
  const Float pace = length(velocity);
  return {select(distance > limit * dt, start + moved * (limit * dt / distance), position),
          select(pace > limit, velocity * (limit / pace), velocity)};
}

void add_kernels(KernelTable& table) {
  table[Op::ForceField] = kernel<force_field>;
  table[Op::Drag] = kernel<drag>;
  table[Op::AttractPoint] = kernel<attract_point>;
  table[Op::Vortex] = kernel<vortex>;
  table[Op::Integrate] = integrate;
  table[Fusion::IntegrateAndKill] = integrate_and_kill;
  table[Op::LimitSpeed] = kernel<limit_speed>;
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_motion_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
