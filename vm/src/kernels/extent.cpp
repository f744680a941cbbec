// Where particles are and have been: an emitter's bounds, and the points of a trail.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/extent.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/bounds-inl.hpp"
#include "vm/src/kernels/kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

void widen(Machine& machine, Lanes values, std::size_t axis) {
  const std::size_t count = values.varies ? machine.count : 0;
  Spread spread(machine, axis);
  spread.add(splat(values[0]));
  std::size_t lane = 0;
  for (; lane + kLanes <= count; lane += kLanes) spread.add(hn::Load(kFloats, values.data + lane));
  if (lane < count)
    spread.add(hn::Load(kFloats, values.data + lane), hn::FirstN(kFloats, count - lane));
  spread.save(machine, axis);
}

void bounds(Machine& machine, const Instruction& instruction) {
  for (std::size_t i = 0; i < instruction.input_count; ++i)
    widen(machine, machine.read(instruction.operands[i]),
          i == 0 ? Machine::kReachAxis : (i - 1) % 3);
}

void measure(Machine& machine, Rows points) {
  for (std::size_t axis = 0; axis < 3; ++axis) widen(machine, {points.row(axis), true}, axis);
}

void take_bounds(Machine& machine, Bounds& box) {
  for (std::size_t axis = 0; axis < 4; ++axis) {
    const Spread spread(machine, axis);
    if (axis < 3) box.low[axis] = HWY_MIN(box.low[axis], spread.least());
    float& high = axis < 3 ? box.high[axis] : box.reach;
    high = HWY_MAX(high, spread.most());
    if (axis < 3) hn::Store(splat(Bounds::kFar), kFloats, machine.spread.low[axis].data());
    hn::Store(splat(-Bounds::kFar), kFloats, machine.spread.high[axis].data());
  }
}

// Sample k is the position at age k × `interval`, and slot k modulo `slots` holds it.
HWY_INLINE Float3 trail_point(Float slot, Float slots, Float interval, const Float3& point,
                              Float age_before, Float age, const Float3& start, const Float3& end) {
  const Float sample = slot + slots * floor((floor(age / interval) - slot) / slots);
  const Float share = clamp((sample * interval - age_before) / (age - age_before), 0, 1);
  return select(sample > floor(age_before / interval), start + (end - start) * share, point);
}

// A newborn's step began at its birth.
void look_back(const Emitter& emitter, Rows page, std::uint32_t count, float lag, float dt,
               Rows to) {
  const KnownChannels& known = emitter.known;
  const std::size_t named = emitter.channels.size();
  for (std::size_t channel = 3; channel < named; ++channel)
    std::copy_n(page.row(channel), pad_row(count), to.row(channel));
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    const Float age = hn::Load(kFloats, page.row(known.age) + lane);
    const Float share = clamp(splat(lag) / min(age, splat(dt)), 0, 1);
    hn::Store(max(age - splat(lag), zero()), kFloats, to.row(known.age) + lane);
    for (std::size_t saved = 0; saved < emitter.saved_channels; ++saved) {
      const std::size_t channel = saved < 3 ? saved : known.rotation;
      hn::Store(mix(hn::Load(kFloats, page.row(channel) + lane),
                    hn::Load(kFloats, page.row(named + saved) + lane), share),
                kFloats, to.row(channel) + lane);
    }
  }
}

void add_kernels(KernelTable& table) {
  table[Op::Bounds] = bounds;
  table.take_bounds = take_bounds;
  table.measure = measure;
  table.look_back = look_back;
  table[Op::TrailPoint] = kernel<trail_point>;
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_extent_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
