// The kill ops, which mark lanes, and the compaction that then removes them.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/simulate/death.cpp"
#include <hwy/foreach_target.h>
#include <utility>

#include "vm/src/kernels/simd/kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// Marks the lanes for which `Test` holds.
template <auto Test, class... Readers>
HWY_INLINE void kill_where(Machine& machine, const Readers&... readers) {
  const std::size_t count = machine.count;
  const Prefetcher<1> prefetcher(machine, count);
  LaneMask lanes;
  for (std::size_t first = 0; first < count; first += kRowAlign) {
    prefetcher.at(first);
    std::uint32_t bits = 0;
    for (std::size_t lane = 0; lane < kRowAlign; lane += kLanes) {
      bits |= mask_bits(Test(readers.at(first + lane)...)) << lane;
    }
    lanes[first / kRowAlign] = static_cast<std::uint16_t>(bits);
  }
  machine.kill(lanes);
}

HWY_INLINE Mask holds(Float test) { return hn::Not(test == zero()); }
HWY_INLINE Mask too_far(Float distance, const Float3& point, const Float3& position) {
  return length(position - point) > distance;
}
// A step of no length cannot tell fading out from fading in.
HWY_INLINE Mask too_faint(Float below, Float dt, Float before, Float now) {
  return hn::And(hn::And(now < below, now < before), dt > zero());
}

void kill_age(Machine& machine, const Instruction& instruction) {
  kill_where<too_old>(machine, Reader<Float>(machine, instruction.operands),
                      Reader<Float>(machine, instruction.operands + 1));
}

void kill_if(Machine& machine, const Instruction& instruction) {
  kill_where<holds>(machine, Reader<Float>(machine, instruction.operands));
}

void kill_distance(Machine& machine, const Instruction& instruction) {
  kill_where<too_far>(machine, Reader<Float>(machine, instruction.operands),
                      Reader<Float3>(machine, instruction.operands + 1),
                      Reader<Float3>(machine, instruction.operands + 4));
}

void kill_faint(Machine& machine, const Instruction& instruction) {
  const Operand* operands = instruction.operands;
  kill_where<too_faint>(machine, Reader<Float>(machine, operands),
                        Reader<Float>(machine, operands + 1), Reader<Float>(machine, operands + 2),
                        Reader<Float>(machine, operands + 3));
}

// Zero in each lane in which the sum of the three is finite throughout.
template <class Values>
HWY_INLINE Float flaws_in(Machine& machine, const Values& values) {
  const std::size_t count = machine.count;
  const Prefetcher<1> prefetcher(machine, count);
  Float flaws = zero();
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    prefetcher.at(lane);
    const Float3 three = values.at(lane);
    flaws = hn::Or(flaws, (three.x + three.y + three.z) * zero());
  }
  return flaws;
}

// False only if every lane of every operand is finite.
bool any_suspect(Machine& machine, const Instruction& instruction) {
  const std::size_t last = instruction.input_count - 1U;
  const Operand* operands = instruction.operands;
  Float flaws = zero();
  for (std::size_t first = 0; first < instruction.input_count; first += 3) {
    const std::array three = {operands[first], operands[HWY_MIN(first + 1, last)],
                              operands[HWY_MIN(first + 2, last)]};
    const Reader<Float3> values(machine, three.data());
    flaws = hn::Or(
        flaws, values.all_vary() ? flaws_in(machine, as_rows(values)) : flaws_in(machine, values));
  }
  return !hn::AllTrue(kFloats, flaws == zero());
}

void kill_non_finite(Machine& machine, const Instruction& instruction) {
  if (any_suspect(machine, instruction)) kill_non_finite_lanes(machine, instruction);
}

// A bit for each survivor of the vector that starts at `lane`.
HWY_INLINE std::uint32_t survivor_bits(const Compaction& job, std::size_t lane) {
  const std::uint32_t dead = std::uint32_t{(*job.dead)[lane / kRowAlign]} >> lane % kRowAlign;
  return ~dead & ((1U << HWY_MIN(kLanes, job.count - lane)) - 1);
}

// For a vector that would run past the end of `to`, whose last vector has `used` lanes in use.
// Turned by that much, the survivors that fit are in place to join those, and any that do not have
// come round to the front.
void spill(const Compaction& job, std::size_t lane, Int survivors, std::size_t used,
           bool overflows) {
  const Int turn = hn::Iota(kInts, -static_cast<std::int32_t>(used)) & hn::Set(kInts, kLanes - 1);
  const auto order =
      hn::IndicesFromVec(kFloats, hn::TableLookupLanes(survivors, hn::IndicesFromVec(kInts, turn)));
  for (std::size_t channel = 0; channel < job.channels; ++channel) {
    const Float turned =
        hn::TableLookupLanes(hn::Load(kFloats, job.from.row(channel) + lane), order);
    float* last = job.to.row(channel + 1) - kLanes;
    hn::Store(select(hn::FirstN(kFloats, used), hn::Load(kFloats, last), turned), kFloats, last);
    if (overflows) hn::Store(turned, kFloats, job.from.row(channel));
  }
}

// Where the survivors of consecutive vectors go. They are moved a row at a time: a page's rows are
// a multiple of 2 KiB apart, and the CPU would take loads from one for stores to another.
class Moves {
 public:
  HWY_INLINE explicit Moves(std::size_t first_lane) : first_lane_(first_lane) {}

  HWY_INLINE void add(Int survivors, std::size_t to_lane) {
    hn::Store(survivors, kInts, &orders_[count_ * kLanes]);
    places_[count_++] = static_cast<std::uint32_t>(to_lane);
  }

  // The next to be added is then the vector at `next_lane`.
  HWY_INLINE void make(const Compaction& job, std::size_t next_lane) {
    const std::size_t count = std::exchange(count_, 0);
    const std::size_t first_lane = std::exchange(first_lane_, next_lane);
    for (std::size_t channel = 0; channel < job.channels; channel += 2) {
      // An odd last row is moved twice at once, to no effect.
      const std::size_t other = HWY_MIN(channel + 1, job.channels - 1);
      const std::array<const float*, 2> from = {job.from.row(channel) + first_lane,
                                                job.from.row(other) + first_lane};
      const std::array<float*, 2> to = {job.to.row(channel), job.to.row(other)};
      for (std::size_t i = 0; i < count; ++i) {
        const auto order = hn::IndicesFromVec(kFloats, hn::Load(kInts, &orders_[i * kLanes]));
        const std::size_t place = places_[i];
        const Float first = hn::TableLookupLanes(hn::Load(kFloats, from[0] + i * kLanes), order);
        const Float second = hn::TableLookupLanes(hn::Load(kFloats, from[1] + i * kLanes), order);
        hn::StoreU(first, kFloats, to[0] + place);
        hn::StoreU(second, kFloats, to[1] + place);
      }
    }
  }

 private:
  HWY_ALIGN std::array<std::int32_t, kMaxPageLanes> orders_;
  std::array<std::uint32_t, kMaxPageLanes / kLanes> places_;
  std::size_t count_ = 0;
  std::size_t first_lane_;
};

void compact(const Compaction& borrowed) {
  Compaction job = borrowed;  // a copy, which the stores below cannot alias
  std::size_t lane = 0;
  std::size_t to_lane = job.to_lane;
  if (job.from.first == job.to.first) {
    while (lane < job.count && survivor_bits(job, lane) == (1U << kLanes) - 1) lane += kLanes;
    to_lane = lane;
  }
  Moves moves(lane);
  for (; lane < job.count; lane += kLanes) {
    const std::uint32_t alive = survivor_bits(job, lane);
    const std::size_t end = to_lane + hwy::PopCount(alive);
    if (to_lane + kLanes <= job.to.stride) {
      moves.add(chosen_lanes(alive), std::exchange(to_lane, end));
      continue;
    }
    moves.make(job, lane + kLanes);
    const bool overflows = end > job.to.stride;
    spill(job, lane, chosen_lanes(alive), to_lane + kLanes - job.to.stride, overflows);
    to_lane = overflows ? end - job.to.stride : end;
    if (overflows) job.to = job.from;
  }
  moves.make(job, lane);
}

void add_kernels(KernelTable& table) {
  enter<Op::KillAge>(table, kill_age, "age age");
  enter<Op::KillIf>(table, kill_if, "test");
  enter<Op::KillDistance>(table, kill_distance, "distance point:3 position:3");
  enter<Op::KillFaint>(table, kill_faint, "below dt faintBefore faint");
  enter<Op::KillNonFinite>(table, kill_non_finite, "values");
  table.compact = compact;
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_death_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
