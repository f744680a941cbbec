// Where particles are and have been: an emitter's bounds, and the points of a trail.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/extent.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/bounds-inl.hpp"
#include "vm/src/kernels/kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

void widen(Machine& machine, Operand operand, std::size_t axis) {
  const Reader<Float> values(machine, &operand);
  const std::size_t count = values.varies() ? machine.count : kLanes;
  Spread spread(machine, axis);
  std::size_t lane = 0;
  for (; lane + kLanes <= count; lane += kLanes) spread.add(values.at(lane));
  if (lane < count) spread.add(values.at(lane), hn::FirstN(kFloats, count - lane));
  spread.save(machine, axis);
}

void bounds(Machine& machine, const Instruction& instruction) {
  widen(machine, instruction.operands[0], 3);
  for (std::size_t i = 1; i < instruction.input_count; ++i)
    widen(machine, instruction.operands[i], (i - 1) % 3);
}

void take_bounds(Machine& machine, Bounds& box) {
  for (std::size_t axis = 0; axis < 4; ++axis) {
    const Spread spread(machine, axis);
    if (axis < 3) box.low[axis] = HWY_MIN(box.low[axis], spread.least());
    float& high = axis < 3 ? box.high[axis] : box.reach;
    high = HWY_MAX(high, spread.most());
    hn::Store(splat(Bounds::kFar), kFloats, machine.spread.low[axis].data());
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

void add_kernels(KernelTable& table) {
  table[Op::Bounds] = bounds;
  table.take_bounds = take_bounds;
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
