// FindParent and ParentValue, by which a particle reads the one that it follows.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/simulate/parents.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/simd/kernel-inl.hpp"
#include "vm/src/kernels/simulate/parent_index.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

using IntMask = hn::Mask<IntTag>;

HWY_INLINE Int splat_int(std::size_t value) {
  return hn::Set(kInts, static_cast<std::int32_t>(value));
}

HWY_INLINE Int lanes_at(Int table, Int places) {
  return hn::TableLookupLanes(table, hn::IndicesFromVec(kInts, places));
}

HWY_INLINE std::uint32_t bits_of(IntMask mask) { return mask_bits(hn::RebindMask(kFloats, mask)); }

// Finds the parents of one member's lanes.
class ParentSearch {
 public:
  HWY_INLINE ParentSearch(FoundParents& found, const ParentPages& parents, std::size_t channel)
      : found_(found), index_(parents, channel), channel_(channel) {}

  HWY_INLINE void run(const Member& member, const float* links) {
    const std::size_t end = member.first + member.count;
    const Int past_newest = splat_int(index_.newest_key() + 1);
    ParentIndex::Stretch window;
    for (std::size_t lane = member.first / kLanes * kLanes; lane < end; lane += kLanes) {
      const Float own_links = hn::LoadU(kFloats, links + lane);
      const Int keys = keys_of(own_links);
      IntMask pending = hn::And(hn::RebindMask(kInts, own_links > zero()), keys < past_newest);
      if (lane < member.first || lane + kLanes > end) {
        const Int lanes = hn::Iota(kInts, static_cast<std::int32_t>(lane));
        pending =
            hn::And(pending, hn::AndNot(lanes < splat_int(member.first), lanes < splat_int(end)));
      }
      for (std::uint32_t bits = bits_of(pending); bits != 0; bits = bits_of(pending)) {
        const std::uint32_t key =
            index_.key_of(links[lane + hwy::Num0BitsBelowLS1Bit_Nonzero32(bits)]);
        if (!window.spans(key)) window = index_.window(key, kLanes);
        const IntMask spanned =
            hn::AndNot(keys < splat_int(window.first_key), keys < splat_int(window.last_key + 1));
        match(window, lane, keys, hn::And(pending, spanned), own_links);
        pending = hn::AndNot(hn::Or(spanned, keys == splat_int(key)), pending);
      }
    }
  }

 private:
  [[nodiscard]] HWY_INLINE Int keys_of(Float links) const {
    return hn::BitCast(
        kInts, (to_bits(links) - splat_bits(index_.oldest())) & splat_bits(kLinkPeriod - 1));
  }

  // Where parents have died, it takes a binary search, for all lanes at once.
  HWY_INLINE void match(const ParentIndex::Stretch& window, std::size_t lane, Int keys, IntMask hit,
                        Float links) {
    Int places = keys - splat_int(window.first_key);
    if (window.has_gaps()) {
      const Int table = hn::IfThenElse(hn::FirstN(kInts, window.count),
                                       keys_of(hn::LoadU(kFloats, window.rows.row(channel_))),
                                       splat_int(kLinkPeriod));
      places = hn::Zero(kInts);
      for (std::size_t step = kLanes / 2; step != 0; step /= 2) {
        const Int further = places + splat_int(step);
        places = hn::IfThenElse(keys < lanes_at(table, further), places, further);
      }
      hit = hn::And(hit, lanes_at(table, places) == keys);
    }
    if (hn::AllFalse(kInts, hit)) return;
    float* const kept = &found_.row[lane];
    hn::Store(select(hn::RebindMask(kFloats, hit), links, hn::Load(kFloats, kept)), kFloats, kept);
    if (!join_last(window, lane, hit, places)) {
      hn::Store(hn::IfThenElse(hit, places, hn::Set(kInts, -1)), kInts,
                &found_.places[kLanes * found_.count]);
      found_.windows[found_.count++] = {window.rows.first, window.rows.stride,
                                        static_cast<std::uint32_t>(lane)};
    }
    is_first_ = false;
  }

  // A member's parents are often beside those of the member before, in a page that they share.
  HWY_INLINE bool join_last(const ParentIndex::Stretch& window, std::size_t lane, IntMask hit,
                            Int places) {
    if (!is_first_ || found_.count == 0) return false;
    const FoundParents::Window& last = found_.windows[found_.count - 1];
    const std::size_t ahead = (reinterpret_cast<std::uintptr_t>(window.rows.first) -
                               reinterpret_cast<std::uintptr_t>(last.first)) /
                              sizeof(float);
    if (last.vector != lane || last.stride != window.rows.stride || ahead > kLanes - window.count)
      return false;
    std::int32_t* const kept = &found_.places[kLanes * (found_.count - 1)];
    hn::Store(hn::IfThenElse(hit, places + splat_int(ahead), hn::Load(kInts, kept)), kInts, kept);
    return true;
  }

  FoundParents& found_;
  ParentIndex index_;
  std::size_t channel_;
  bool is_first_ = true;
};

// Gives each lane the operand's value in `row`, unless that is where it has it.
HWY_INLINE void copy_row(const Reader<Float>& from, const float* address, std::size_t count,
                         float* row) {
  if (address == row && from.varies()) return;
  for (std::size_t lane = 0; lane < count; lane += kLanes)
    hn::Store(from.at(lane), kFloats, row + lane);
}

void find_parent(Machine& machine, const Instruction& instruction) {
  const Outside& outside = machine.binding.outside;
  const Reader<Float> given(machine, instruction.operands + 2);
  float* const links = machine.write_row(*instruction.outputs());
  copy_row(given, machine.address(instruction.operands[2]), machine.count, links);
  FoundParents& found = *machine.parents;
  found.count = 0;
  std::fill_n(found.row.begin(), pad_row(machine.count), 0.0F);
  for (const Member& member : machine.binding.members) {
    const ParentPages parents =
        outside.find_parents(outside.user, member, instruction.operands[0].index);
    if (parents.count != 0)
      ParentSearch(found, parents, instruction.operands[1].index).run(member, links);
  }
  std::copy_n(found.row.begin(), pad_row(machine.count), links);
}

// A channel of the parents, and the row that takes it.
struct Fetch {
  std::size_t channel;
  float* row;
};

// Lanes that have no parent keep what they have.
HWY_INLINE void fetch(Machine& machine, std::span<const Fetch> fetches) {
  const FoundParents& found = *machine.parents;
  const std::size_t bytes_a_lane = sizeof(float) * fetches.size();
  const std::uintptr_t ahead = machine.ahead.take(machine.count * bytes_a_lane);
  for (std::size_t index = 0, count = found.count; index < count; ++index) {
    const FoundParents::Window window = found.windows[index];
    const Int places = hn::Load(kInts, &found.places[kLanes * index]);
    const Mask idle = hn::RebindMask(kFloats, places < hn::Zero(kInts));
    const auto order = hn::IndicesFromVec(kFloats, places & splat_int(kLanes - 1));
    std::uintptr_t line = ahead + window.vector * bytes_a_lane;
    for (const Fetch each : fetches) {
      prefetch_far(std::exchange(line, line + sizeof(Float)));
      const Float parents = hn::TableLookupLanes(
          hn::LoadU(kFloats, window.first + each.channel * window.stride), order);
      hn::Store(select(idle, hn::Load(kFloats, each.row + window.vector), parents), kFloats,
                each.row + window.vector);
    }
  }
}

HWY_INLINE bool goes_all_the_way(const Machine& machine, const Instruction& instruction) {
  const Lanes shares = machine.read(instruction.operands[4]);
  if (!shares.varies) return shares[0] >= 1;
  Mask is_short = hn::FirstN(kFloats, 0);
  for (std::size_t lane = 0; lane < machine.count; lane += kLanes)
    is_short = hn::Or(is_short, hn::And(hn::FirstN(kFloats, machine.count - lane),
                                        hn::LoadU(kFloats, shares.data + lane) < one()));
  return hn::AllFalse(kFloats, is_short);
}

void parent_value(Machine& machine, const Instruction& instruction) {
  const Reader<Float> lasts(machine, instruction.operands + 3);
  const Reader<Float> shares(machine, instruction.operands + 4);
  FoundParents& found = *machine.parents;
  const Fetch own = {instruction.operands[1].index, found.row.data()};
  copy_row(lasts, nullptr, machine.count, own.row);
  fetch(machine, {&own, 1});
  float* const row = machine.write_row(*instruction.outputs());
  for (std::size_t lane = 0; lane < machine.count; lane += kLanes) {
    const Float value = hn::Load(kFloats, own.row + lane);
    const Float share = shares.at(lane);
    hn::Store(select(share < one(), mix(lasts.at(lane), value, share), value), kFloats, row + lane);
  }
}

std::size_t parent_values(Machine& machine, const Instruction* first) {
  if (!goes_all_the_way(machine, *first)) return 0;
  std::array<Fetch, kMostParentValues> fetches;
  for (std::size_t index = 0; index < first->fused; ++index) {
    const Instruction& each = first[index];
    const Reader<Float> lasts(machine, each.operands + 3);
    fetches[index] = {each.operands[1].index, machine.write_row(*each.outputs())};
    copy_row(lasts, machine.address(each.operands[3]), machine.count, fetches[index].row);
  }
  fetch(machine, {fetches.data(), first->fused});
  return first->fused;
}

void add_kernels(KernelTable& table) {
  table[Fusion::ParentValues] = parent_values;
  enter<Op::FindParent>(table, find_parent, "emitter channel link -> result");
  enter<Op::ParentValue>(table, parent_value, "emitter channel link last share -> result");
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_parent_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
