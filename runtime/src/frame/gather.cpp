#include "runtime/src/frame/gather.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/frame/gather.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/base/prefetch.hpp"
#include "vm/src/kernels/simd/dispatch.hpp"
#include "vm/src/kernels/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

constexpr std::size_t kAhead = 64;  // records
constexpr std::size_t kBatch = 32;

// Those of the order from `first` up to `end`.
template <std::size_t Bytes>
HWY_INLINE void copy(const Gather& gather, std::size_t first, std::size_t end, std::byte* out) {
  const std::byte* const records = gather.records;
  const std::uint32_t* const order = gather.order.data();
  const std::size_t ahead = HWY_MIN(kAhead, gather.order.size() - end);
  for (std::size_t at = first; at != end; ++at, out += Bytes) {
    const std::byte* coming = records + Bytes * order[at + ahead];
    prefetch_far(coming, 1);
    prefetch_far(coming + Bytes - 1, 1);
    std::memcpy(out, records + Bytes * order[at], Bytes);
  }
}

// Records are lined up in a buffer that stays in the L1 cache, and go on as whole cache lines.
template <std::size_t Bytes>
void copy_uncached(const Gather& gather) {
  alignas(kCacheLine) std::array<std::byte, kBatch * Bytes + 2 * kCacheLine> lines;
  std::byte* out = gather.out;
  std::size_t begin = reinterpret_cast<std::uintptr_t>(out) % kCacheLine;
  std::size_t end = begin;
  for (std::size_t first = 0; first < gather.order.size(); first += kBatch) {
    const std::size_t count = HWY_MIN(kBatch, gather.order.size() - first);
    copy<Bytes>(gather, first, first + count, &lines[end]);
    end += count * Bytes;
    if (end < kCacheLine) break;
    if (begin != 0) {
      out = std::copy(&lines[begin], &lines[kCacheLine], out);
      begin = kCacheLine;
    }
    for (; begin + kCacheLine <= end; begin += kCacheLine, out += kCacheLine) {
      for (std::size_t word = 0; word < kCacheLine / 4; word += kLanes) {
        hn::Stream(hn::Load(kFloats, reinterpret_cast<const float*>(&lines[begin]) + word), kFloats,
                   reinterpret_cast<float*>(out) + word);
      }
    }
    std::memcpy(lines.data(), &lines[begin], kCacheLine);
    end -= std::exchange(begin, 0);
  }
  std::copy(&lines[begin], &lines[end], out);
}

template <class Record>
void gather_kind(const Gather& gather, bool uncached) {
  if (uncached) return copy_uncached<sizeof(Record)>(gather);
  const std::size_t count = gather.order.size();
  const std::size_t most = count - HWY_MIN(kAhead, count);
  copy<sizeof(Record)>(gather, 0, most, gather.out);
  copy<sizeof(Record)>(gather, most, count, gather.out + most * sizeof(Record));
}

void gather_any(const Gather& gather, bool uncached) {
  switch (gather.stride) {
    case sizeof(BillboardRecord): return gather_kind<BillboardRecord>(gather, uncached);
    case sizeof(QuadRecord): return gather_kind<QuadRecord>(gather, uncached);
    case sizeof(MeshRecord): return gather_kind<MeshRecord>(gather, uncached);
    case sizeof(StripRecord): return gather_kind<StripRecord>(gather, uncached);
    default: break;
  }
  std::byte* out = gather.out;
  for (const std::uint32_t index : gather.order)
    out = std::copy_n(gather.records + gather.stride * index, gather.stride, out);
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
namespace {
auto gather_for(Isa isa) { return MOTE_FOR_ISA(isa, gather_any); }
}  // namespace
}  // namespace mote::vm

namespace mote {
void gather_records(const Gather& gather, Isa isa, bool uncached) {
  vm::gather_for(isa)(gather, uncached);
}
}  // namespace mote
#endif
