// Where particles are and have been: each instance's bounds, and the points of a trail.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/simulate/extent.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/interpreter/page_walk.hpp"
#include "vm/src/kernels/simd/bounds-inl.hpp"
#include "vm/src/kernels/simd/kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

constexpr float kNoReach = 0;

struct PointRows {
  Rows rows;

  [[nodiscard]] HWY_INLINE Float3 at(std::size_t lane) const {
    return {hn::LoadU(kFloats, rows.row(0) + lane), hn::LoadU(kFloats, rows.row(1) + lane),
            hn::LoadU(kFloats, rows.row(2) + lane)};
  }
};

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

// Widens `extremes` by the greatest lane of each of eight vectors. Each round halves the lanes that
// a value has, and two vectors make one.
HWY_INLINE void widen(Extremes& extremes, Float* values) {
  std::size_t vectors = 8;
#if HWY_TARGET != HWY_SCALAR
  HWY_UNROLL(4)
  for (std::size_t lanes = kLanes; lanes > 1; lanes /= 2) {
    const std::size_t last = vectors - 1;
    vectors = HWY_MAX(vectors / 2, 1);
    for (std::size_t i = 0; i < vectors; ++i) {
      const Float first = values[2 * i];
      const Float second = values[HWY_MIN(2 * i + 1, last)];
      values[i] =
          max(hn::ConcatEven(kFloats, second, first), hn::ConcatOdd(kFloats, second, first));
    }
  }
#endif
  const hn::CappedTag<float, 8> eight;
  HWY_ALIGN std::array<float, HWY_MAX(kLanes, 8)> greatest;
  for (std::size_t i = 0; i < vectors; ++i) hn::Store(values[i], kFloats, &greatest[i * kLanes]);
  for (std::size_t i = 0; i < 8; i += hn::MaxLanes(eight)) {
    float* const own = &extremes.greatest[i];
    hn::Store(hn::Max(hn::Load(eight, &greatest[i]), hn::Load(eight, own)), eight, own);
  }
}

// A NaN is passed over.
template <class Points>
HWY_INLINE void widen_each(Machine& machine, const Points& points, const Reader<Float>& reaches) {
  const Float far = splat(Bounds::kFar);
  Extremes* extremes = machine.bounds.extremes;
  for (const Member& member : machine.binding.members) {
    Float3 low = {far, far, far};
    Float3 high = zero3() - low;
    Float reach = zero();
    for (std::size_t lane = member.first, end = lane + member.count; lane < end; lane += kLanes) {
      const Mask used = hn::FirstN(kFloats, end - lane);
      const Float3 point = points.at(lane);
      low = select(used, {min(point.x, low.x), min(point.y, low.y), min(point.z, low.z)}, low);
      high = select(used, {max(point.x, high.x), max(point.y, high.y), max(point.z, high.z)}, high);
      reach = select(used, max(reaches.at(lane), reach), reach);
    }
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array lacks the target attribute
    Float values[] = {hn::Neg(low.x), hn::Neg(low.y), hn::Neg(low.z), high.x,
                      high.y,         high.z,         reach,          reach};
    widen(*extremes++, values);
  }
}

void bounds(Machine& machine, const Instruction& instruction) {
  if (machine.alone()) {
    for (std::size_t i = 0; i < instruction.input_count; ++i)
      widen(machine, machine.read(instruction.operands[i]),
            i == 0 ? RunningBounds::kReachAxis : (i - 1) % 3);
    return;
  }
  const Reader<Float> reaches(machine, instruction.operands);
  for (std::size_t x = 1; x < instruction.input_count; x += 3) {
    const Reader<Float3> points(machine, instruction.operands + x);
    points.all_vary() ? widen_each(machine, as_rows(points), reaches)
                      : widen_each(machine, points, reaches);
  }
}

void measure(Machine& machine, Rows points) {
  if (!machine.alone())
    return widen_each(machine, PointRows{points}, Reader<Float>(Lanes{&kNoReach, false}));
  for (std::size_t axis = 0; axis < 3; ++axis) widen(machine, {points.row(axis), true}, axis);
}

void take_bounds(Machine& machine, Bounds& box) {
  for (std::size_t axis = 0; axis < 4; ++axis) {
    const Spread spread(machine, axis);
    if (axis < 3) box.low[axis] = HWY_MIN(box.low[axis], spread.least());
    float& high = axis < 3 ? box.high[axis] : box.reach;
    high = HWY_MAX(high, spread.most());
    if (axis < 3) hn::Store(splat(Bounds::kFar), kFloats, machine.bounds.spread.low[axis].data());
    hn::Store(splat(-Bounds::kFar), kFloats, machine.bounds.spread.high[axis].data());
  }
}

// Sample k is the position at age k × `interval`, and slot k modulo `slots` holds it.
HWY_INLINE Float3 trail_point(Float slot, Float slots, Float interval, const Float3& point,
                              Float age_before, Float age, const Float3& start, const Float3& end) {
  const Float sample = slot + slots * floor((floor(age / interval) - slot) / slots);
  const Float share = clamp((sample * interval - age_before) / (age - age_before), 0, 1);
  return select(sample > floor(age_before / interval), start + (end - start) * share, point);
}

// The same, by way of a corner that it turned `time` seconds into the step. That is 0 if it did
// not.
HWY_INLINE Float3 bent_trail_point(Float slot, Float slots, Float interval, const Float3& point,
                                   Float time, const Float3& corner, Float age_before, Float age,
                                   const Float3& start, const Float3& end) {
  const Float sample = slot + slots * floor((floor(age / interval) - slot) / slots);
  const Float into = sample * interval - age_before;
  const Mask is_before = into < time;
  const Float3 from = select(is_before, start, corner);
  const Float share =
      clamp(select(is_before, into / time, (into - time) / (age - age_before - time)), 0, 1);
  return select(sample > floor(age_before / interval),
                from + (select(is_before, corner, end) - from) * share, point);
}

// A newborn's step began at its birth.
void look_back(Machine& machine, Rows to) {
  const Emitter& emitter = machine.code();
  const KnownChannels& known = emitter.known;
  const std::size_t named = emitter.channels.size();
  const Rows page = machine.channels();
  const Reader<Float> lags(machine, &kLagInput);
  const Reader<Float> dts(machine, &kDtInput);
  float* const stepped_ages = machine.write_row(kSteppedAgeInput);
  for (std::size_t channel = 3; channel < named && page.first != to.first; ++channel)
    std::copy_n(page.row(channel), pad_row(machine.count), to.row(channel));
  for (std::size_t lane = 0; lane < machine.count; lane += kLanes) {
    const Float age = hn::LoadU(kFloats, page.row(known.age) + lane);
    const Float share = clamp(lags.at(lane) / min(age, dts.at(lane)), 0, 1);
    hn::Store(age, kFloats, stepped_ages + lane);
    hn::Store(max(age - lags.at(lane), zero()), kFloats, to.row(known.age) + lane);
    for (std::size_t saved = 0; saved < emitter.saved_channels; ++saved) {
      const std::size_t channel = saved < 3 ? saved : known.rotation;
      const Float now = hn::LoadU(kFloats, page.row(channel) + lane);
      Float before = hn::LoadU(kFloats, page.row(named + saved) + lane);
      if (saved == 3)
        before = before - splat(kRotationSpan) * round((before - now) / splat(kRotationSpan));
      hn::Store(mix(now, before, share), kFloats, to.row(channel) + lane);
    }
  }
}

void add_kernels(KernelTable& table) {
  enter<Op::Bounds>(table, bounds, "reach points");
  table.take_bounds = take_bounds;
  table.measure = measure;
  table.look_back = look_back;
  lift<Op::TrailPoint, trail_point>(table);
  lift<Op::BentTrailPoint, bent_trail_point>(table);
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_extent_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
