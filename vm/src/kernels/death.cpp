// The kill ops, which mark lanes, and the compaction that then removes them.

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/death.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/kernel-inl.hpp"
#include "vm/src/kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// Marks the lanes for which `Test` holds.
template <auto Test, class... Readers>
HWY_INLINE void kill_where(Machine& machine, const Readers&... readers) {
  const std::size_t count = machine.count;
  std::uint32_t any = 0;
  for (std::size_t first = 0; first < count; first += kRowAlign) {
    std::uint32_t bits = 0;
    for (std::size_t lane = 0; lane < kRowAlign; lane += kLanes) {
      bits |= mask_bits(Test(readers.at(first + lane)...)) << lane;
    }
    if (count - first < kRowAlign) bits &= (1U << (count - first)) - 1;
    machine.dead[first / kRowAlign] |= static_cast<std::uint16_t>(bits);
    any |= bits;
  }
  machine.any_dead = machine.any_dead || any != 0;
}

HWY_INLINE Mask too_old(Float life, Float age) { return hn::Not(age < life); }
HWY_INLINE Mask holds(Float test) { return hn::Not(test == zero()); }
HWY_INLINE Mask too_far(Float distance, const Float3& point, const Float3& position) {
  return length(position - point) > distance;
}
// A step of no length cannot tell fading out from fading in.
HWY_INLINE Mask too_faint(Float below, Float dt, Float before, Float now) {
  return hn::And(hn::And(now < below, now <= before), dt > zero());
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

// False only if every lane of every operand is finite. A sum that is not finite stays so.
bool any_suspect(const Machine& machine, const Instruction& instruction) {
  const std::size_t count = machine.count;
  const std::size_t last = instruction.input_count - 1U;
  Float total = zero();
  for (std::size_t first = 0; first < instruction.input_count; first += 3) {
    const Reader<Float> a(machine, instruction.operands + first);
    const Reader<Float> b(machine, instruction.operands + HWY_MIN(first + 1, last));
    const Reader<Float> c(machine, instruction.operands + HWY_MIN(first + 2, last));
    Float flaws = zero();
    for (std::size_t lane = 0; lane < count; lane += kLanes) {
      const Float sum = a.at(lane) + b.at(lane) + c.at(lane);
      flaws = hn::Or(flaws, sum * zero());
    }
    total = total + flaws;
  }
  return !hn::AllTrue(kFloats, total == zero());
}

void kill_non_finite(Machine& machine, const Instruction& instruction) {
  if (!any_suspect(machine, instruction)) return;
  for (std::uint32_t lane = 0; lane < machine.count; ++lane) {
    bool finite = true;
    for (std::size_t i = 0; i < instruction.input_count; ++i) {
      finite = finite && std::isfinite(machine.read(instruction.operands[i])[lane]);
    }
    if (finite || has_lane(machine.dead, lane)) continue;
    add_lane(machine.dead, lane);
    add_lane(machine.non_finite, lane);
    machine.any_dead = true;
    ++machine.counts[machine.emitter].non_finite;
  }
}

// A bit for each survivor of the vector that starts at `lane`.
HWY_INLINE std::uint32_t survivor_bits(const Compaction& job, std::size_t lane) {
  const std::uint32_t dead = std::uint32_t{(*job.dead)[lane / kRowAlign]} >> lane % kRowAlign;
  return ~dead & ((1U << HWY_MIN(kLanes, job.count - lane)) - 1);
}

void compact(const Compaction& borrowed) {
  const Compaction job = borrowed;  // a copy, which the stores below cannot alias
  std::size_t lane = 0;
  std::size_t to_lane = job.to_lane;
  if (job.from.first == job.to.first) {
    while (lane < job.count && survivor_bits(job, lane) == (1U << kLanes) - 1) lane += kLanes;
    to_lane = lane;
  }
  for (; lane < job.count; lane += kLanes) {
    const std::uint32_t alive = survivor_bits(job, lane);
    const float* from = job.from.first + lane;
    float* to = job.to.first + to_lane;
    if (to_lane + kLanes > job.to.stride) {  // a whole vector would run into the next channel
      for (std::uint32_t rest = alive; rest != 0; rest &= rest - 1, ++to, ++to_lane) {
        const std::size_t survivor = hwy::Num0BitsBelowLS1Bit_Nonzero32(rest);
        for (std::size_t channel = 0; channel < job.channels; ++channel) {
          to[channel * job.to.stride] = from[channel * job.from.stride + survivor];
        }
      }
      continue;
    }
    const std::array<std::uint8_t, 8> bytes = {static_cast<std::uint8_t>(alive),
                                               static_cast<std::uint8_t>(alive >> 8)};
    const auto keep = hn::LoadMaskBits(kInts, bytes.data());
    // Masked, because Highway leaves the lanes after the survivors unspecified.
    const Int sources = hn::Compress(hn::Iota(kInts, 0), keep) & hn::Set(kInts, kLanes - 1);
    const auto order = hn::IndicesFromVec(kFloats, sources);
    for (std::size_t channel = 0; channel < job.channels; ++channel) {
      hn::StoreU(hn::TableLookupLanes(hn::Load(kFloats, from), order), kFloats, to);
      from += job.from.stride;
      to += job.to.stride;
    }
    to_lane += hwy::PopCount(alive);
  }
}

void add_kernels(KernelTable& table) {
  table[Op::KillAge] = kill_age;
  table[Op::KillIf] = kill_if;
  table[Op::KillDistance] = kill_distance;
  table[Op::KillFaint] = kill_faint;
  table[Op::KillNonFinite] = kill_non_finite;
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
