// What lets a stream run for several instances: their values become rows, and their particles are
// moved between pages and the staging rows.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/simulate/members.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/simd/kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

void index_members(const Machine& machine, std::int32_t* indices) {
  Int index = hn::Zero(kInts);
  for (const Member& member : machine.binding.members) {
    std::int32_t* const own = indices + member.first;
    for (std::size_t lane = 0, count = member.count; lane < count; lane += kLanes)
      hn::StoreU(index, kInts, own + lane);
    index += hn::Set(kInts, 1);
  }
  std::fill_n(indices + machine.count, kRowAlign,
              static_cast<int>(machine.binding.members.size()) - 1);
}

// No member is empty, so one vector of values covers any vector of lanes.
void spread(const float* values, const std::int32_t* indices, std::uint32_t lanes, float* row) {
  for (std::size_t lane = 0; lane < pad_row(lanes); lane += kLanes) {
    const std::int32_t first = indices[lane];
    const Int past_first = hn::Load(kInts, indices + lane) - hn::Set(kInts, first);
    hn::Store(hn::TableLookupLanes(hn::LoadU(kFloats, values + first),
                                   hn::IndicesFromVec(kFloats, past_first)),
              kFloats, row + lane);
  }
}

// Calls `copy(from, to)` for the same vector of each channel.
template <class Copy>
HWY_INLINE void for_each_channel(Rows from, Rows to, std::uint32_t channels, Copy copy) {
  const float* source = from.first;
  float* place = to.first;
  for (; channels != 0; --channels, source += from.stride, place += to.stride) copy(source, place);
}

HWY_INLINE void copy_vector(const float* from, float* to) {
  hn::StoreU(hn::LoadU(kFloats, from), kFloats, to);
}

void stage(std::span<const LaneCopy> copies, ChannelRun channels, Rows to) {
  to.first = to.row(channels.first);
  for (const LaneCopy copy : copies) {
    const Rows from = {copy.from.row(channels.first), copy.from.stride};
    for (std::size_t lane = 0; lane < copy.count; lane += kLanes) {
      for_each_channel(from.from(lane), to.from(copy.to + lane), channels.count,
                       [](const float* source, float* place)
                           HWY_ATTR { copy_vector(source, place); });
    }
  }
}

void pack(std::span<const LaneMove> moves, const LaneMask& dead, std::uint32_t channels, Rows from,
          Rows to) {
  for (const LaneMove move : moves) {
    std::size_t to_lane = move.to;
    for (std::size_t lane = move.from, end = lane + move.count; lane < end; lane += kLanes) {
      const auto alive = static_cast<std::uint32_t>(~lanes_from(dead, lane)) &
                         ((1U << HWY_MIN(kLanes, end - lane)) - 1);
      const auto order = hn::IndicesFromVec(kFloats, chosen_lanes(alive));
      const auto survivors = [&](const float* source) HWY_ATTR {
        return hn::TableLookupLanes(hn::LoadU(kFloats, source), order);
      };
      if (HWY_LIKELY(to_lane + kLanes <= to.stride)) {
        for_each_channel(from.from(lane), to.from(to_lane), channels,
                         [&](const float* source, float* place)
                             HWY_ATTR { hn::StoreU(survivors(source), kFloats, place); });
      } else {  // the vector reaches the start of the next row
        const Mask in_row = hn::FirstN(kFloats, to.stride - to_lane);
        for_each_channel(from.from(lane), to.from(to_lane), channels,
                         [&](const float* source, float* place) HWY_ATTR {
                           hn::BlendedStore(survivors(source), in_row, kFloats, place);
                         });
      }
      to_lane += hwy::PopCount(alive);
    }
  }
}

void copy_lanes(Rows from, Rows to, std::uint32_t count, std::uint32_t channels) {
  std::size_t lane = 0;
  for (; lane + kLanes <= count; lane += kLanes) {
    for_each_channel(from.from(lane), to.from(lane), channels,
                     [](const float* source, float* place)
                         HWY_ATTR { copy_vector(source, place); });
  }
  if (HWY_TARGET == HWY_AVX3 && lane + 1 < count) {  // whose masked stores touch nothing else
    const Mask rest = hn::FirstN(kFloats, count - lane);
    return for_each_channel(from.from(lane), to.from(lane), channels,
                            [&](const float* source, float* place) HWY_ATTR {
                              hn::BlendedStore(hn::LoadU(kFloats, source), rest, kFloats, place);
                            });
  }
  for (; lane < count; ++lane) {
    for_each_channel(from.from(lane), to.from(lane), channels,
                     [](const float* source, float* place) { *place = *source; });
  }
}

void add_kernels(KernelTable& table) {
  table.index_members = index_members;
  table.spread = spread;
  table.stage = stage;
  table.pack = pack;
  table.copy_lanes = copy_lanes;
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_member_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
