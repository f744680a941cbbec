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

HWY_INLINE Mask mask_of(std::uint16_t bits) {
  const std::array<std::uint8_t, 8> bytes = {static_cast<std::uint8_t>(bits),
                                             static_cast<std::uint8_t>(bits >> 8)};
  return hn::LoadMaskBits(kFloats, bytes.data());
}

HWY_INLINE Int lanes_at(Int table, Int places) {
  return hn::TableLookupLanes(table, hn::IndicesFromVec(kInts, places));
}

// Finds the parents of one member's lanes.
class ParentSearch {
 public:
  HWY_INLINE ParentSearch(FoundParents& found, const ParentPages& parents, std::size_t channel)
      : found_(found),
        index_(parents, channel),
        channel_(channel),
        is_small_(parents.count <= kLanes && parents.first == Block::None) {}

  HWY_INLINE void run(const Member& member, const Reader<Float>& links) {
    const std::size_t end = member.first + member.count;
    const Int past_newest = splat_int(index_.newest_key() + 1);
    open(0);
    for (std::size_t lane = member.first / kLanes * kLanes; lane < end; lane += kLanes) {
      const Int keys = keys_of(links.at(lane));
      const Int own = hn::Iota(kInts, static_cast<std::int32_t>(lane));
      IntMask pending =
          hn::And(hn::AndNot(own < splat_int(member.first), own < splat_int(end)),
                  hn::And(hn::RebindMask(kInts, links.at(lane) > zero()), keys < past_newest));
      while (!hn::AllFalse(kInts, pending)) {
        if (!is_small_ && hn::AllFalse(kInts, hn::And(pending, covers(keys))))
          open(hn::GetLane(hn::MinOfLanes(kInts, hn::IfThenElse(pending, keys, past_newest))));
        match(lane, keys, pending);
        if (is_small_) break;
        pending = hn::AndNot(covers(keys), pending);
      }
    }
  }

 private:
  [[nodiscard]] HWY_INLINE Int keys_of(Float links) const {
    return hn::BitCast(
        kInts, (to_bits(links) - splat_bits(index_.oldest())) & splat_bits(kLinkPeriod - 1));
  }

  // Whether the window has the parents with these keys, unless they have died.
  [[nodiscard]] HWY_INLINE IntMask covers(Int keys) const {
    return hn::AndNot(keys < splat_int(least_), keys < splat_int(most_ + 1));
  }

  HWY_INLINE void open(std::uint32_t key) {
    window_ = index_.window(key, kLanes);
    least_ = std::min(key, index_.key_at(window_, 0));
    most_ = std::max(key, index_.key_at(window_, window_.count - 1));
  }

  // A binary search of the window, for all lanes at once.
  HWY_INLINE void match(std::size_t lane, Int keys, IntMask pending) {
    const Int table = hn::IfThenElse(hn::FirstN(kInts, window_.count),
                                     keys_of(hn::LoadU(kFloats, window_.rows.row(channel_))),
                                     splat_int(kLinkPeriod));
    Int places = hn::Zero(kInts);
    for (std::size_t step = std::bit_ceil(window_.count) / 2; step != 0; step /= 2) {
      const Int further = places + splat_int(step);
      places = hn::IfThenElse(keys < lanes_at(table, further), places, further);
    }
    const IntMask hit = hn::And(pending, lanes_at(table, places) == keys);
    const auto lanes = static_cast<std::uint16_t>(mask_bits(hn::RebindMask(kFloats, hit)));
    if (lanes == 0) return;
    places += splat_int(add_window(lane, lanes));
    std::int32_t* const kept = &found_.places[lane];
    hn::Store(hn::IfThenElse(hit, places, hn::Load(kInts, kept)), kInts, kept);
  }

  // Neighbours in a shared page join the window before. Returns where its own parents start.
  HWY_INLINE std::size_t add_window(std::size_t vector, std::uint16_t lanes) {
    if (found_.count != 0) {
      ParentWindow& last = found_.windows[found_.count - 1];
      const std::size_t ahead = (reinterpret_cast<std::uintptr_t>(window_.rows.first) -
                                 reinterpret_cast<std::uintptr_t>(last.first)) /
                                sizeof(float);
      if (last.vector == vector && last.stride == window_.rows.stride &&
          ahead <= kLanes - window_.count) {
        last.lanes |= lanes;
        return ahead;
      }
    }
    found_.windows[found_.count++] = {window_.rows.first,
                                      static_cast<std::uint16_t>(window_.rows.stride),
                                      static_cast<std::uint16_t>(vector), lanes};
    return 0;
  }

  FoundParents& found_;
  ParentIndex index_;
  std::size_t channel_;
  bool is_small_;  // one window has them all
  ParentIndex::Stretch window_;
  std::uint32_t least_ = 0;  // of the keys that it settles
  std::uint32_t most_ = 0;
};

void find_parent(Machine& machine, const Instruction& instruction) {
  const Reader<Float> links(machine, instruction.operands + 2);
  const Outside& outside = machine.binding.outside;
  FoundParents& found = *machine.parents;
  found.count = 0;
  for (const Member& member : machine.binding.members) {
    const ParentPages parents =
        outside.find_parents(outside.user, member, instruction.operands[0].index);
    if (parents.count != 0)
      ParentSearch(found, parents, instruction.operands[1].index).run(member, links);
  }
  float* const kept = machine.write_row(*instruction.outputs());
  const ParentWindow* window = found.windows.data();
  const ParentWindow* const end = window + found.count;
  for (std::size_t lane = 0; lane < machine.count; lane += kLanes) {
    std::uint16_t lanes = 0;
    for (; window != end && window->vector == lane; ++window) lanes |= window->lanes;
    hn::Store(hn::IfThenElseZero(mask_of(lanes), links.at(lane)), kFloats, kept + lane);
  }
}

void parent_value(Machine& machine, const Instruction& instruction) {
  const std::size_t channel = instruction.operands[1].index;
  const Reader<Float> lasts(machine, instruction.operands + 3);
  const Reader<Float> shares(machine, instruction.operands + 4);
  const bool all_the_way = !shares.varies() && hn::GetLane(shares.at(0)) >= 1;
  const FoundParents& found = *machine.parents;
  float* const row = machine.write_row(*instruction.outputs());
  const ParentWindow* window = found.windows.data();
  const ParentWindow* const end = window + found.count;
  for (std::size_t lane = 0, count = machine.count; lane < count; lane += kLanes) {
    const auto places = hn::IndicesFromVec(kFloats, hn::Load(kInts, &found.places[lane]));
    const Float last = lasts.at(lane);
    Float value = last;
    for (; window != end && window->vector == lane; ++window) {
      const Float parents = hn::LoadU(kFloats, window->first + channel * window->stride);
      value = select(mask_of(window->lanes), hn::TableLookupLanes(parents, places), value);
    }
    if (!all_the_way)
      value = select(shares.at(lane) < one(), mix(last, value, shares.at(lane)), value);
    hn::Store(value, kFloats, row + lane);
  }
}

void add_kernels(KernelTable& table) {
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
