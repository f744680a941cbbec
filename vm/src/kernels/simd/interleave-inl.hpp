// Turns rows of fields into records.
#if defined(MOTE_INTERLEAVE_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_INTERLEAVE_INL
#undef MOTE_INTERLEAVE_INL
#else
#define MOTE_INTERLEAVE_INL
#endif

#include <array>
#include <cstddef>
#include <cstring>
#include <utility>

#include "vm/src/kernels/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

// Writes records of `Words` 32-bit fields, given one vector for each field.
//
// `Words` is odd and the lane count a power of two, so the words of one field all land in
// different lanes of the output vectors. One permute puts each in its lane. Each lane then needs
// the fields rotated by its own number, which takes a round of blends for each bit of that.
template <std::size_t Words>
class Interleaver {
 public:
  static constexpr std::size_t kBytes = 4 * Words;

  // Stores the first `count` records; more than kLanes means all of them.
  template <class... Fields>
  static HWY_INLINE void store(std::byte* records, std::size_t count, Fields... fields) {
    static_assert(Words % 2 == 1 && sizeof...(Fields) == Words);
    auto* words = reinterpret_cast<float*>(records);
    constexpr auto kEach = std::make_index_sequence<Words>{};
    if (HWY_LIKELY(count >= kLanes)) {
      weave([&](Float part, std::size_t at) HWY_ATTR { hn::StoreU(part, kFloats, words + at); },
            kEach, fields...);
    } else if constexpr (HWY_TARGET ==
                         HWY_AVX3) {  // whose masked stores are quick, and touch nothing else
      weave(
          [&](Float part, std::size_t at) HWY_ATTR {
            hn::BlendedStore(part, hn::FirstN(kFloats, count * Words - HWY_MIN(at, count * Words)),
                             kFloats, words + at);
          },
          kEach, fields...);
    } else {
      HWY_ALIGN std::array<float, Words * kLanes> tail;
      weave([&](Float part, std::size_t at) HWY_ATTR { hn::Store(part, kFloats, &tail[at]); },
            kEach, fields...);
      std::memcpy(records, tail.data(), count * kBytes);
    }
  }

  // Stores kLanes records on a vector's boundary, past the caches.
  template <class... Fields>
  static HWY_INLINE void stream(std::byte* records, Fields... fields) {
    weave([&](Float part, std::size_t at)
              HWY_ATTR { hn::Stream(part, kFloats, reinterpret_cast<float*>(records) + at); },
          std::make_index_sequence<Words>{}, fields...);
  }

  // The records from here to the first that starts on a cache line.
  static HWY_INLINE std::size_t before_line(const std::byte* records) {
    constexpr std::size_t kInverse = Words * Words * Words;  // modulo 16, as for any odd number
    return (0 - reinterpret_cast<std::uintptr_t>(records) / 4) * kInverse % kRowAlign;
  }

 private:
  using Table = std::array<std::array<std::int32_t, kLanes>, Words>;

  // [field][lane]: the record whose `field` lands in `lane`.
  static constexpr Table kRecordIn = [] {
    Table table{};
    for (std::size_t word = 0; word < Words * kLanes; ++word) {
      table[word % Words][word % kLanes] = static_cast<std::int32_t>(word / Words);
    }
    return table;
  }();

  // [bit][lane]: all ones where the lane's number modulo Words has that bit.
  static constexpr auto kRotated = [] {
    std::array<std::array<std::int32_t, kLanes>, 4> table{};
    for (std::size_t bit = 0; bit < table.size(); ++bit) {
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        table[bit][lane] = (lane % Words >> bit & 1) != 0 ? -1 : 0;
    }
    return table;
  }();

  template <class Put, std::size_t... Field, class... Fields>
  static HWY_INLINE void weave(Put put, std::index_sequence<Field...> each, Fields... fields) {
    rotate<0>(
        put, each,
        hn::TableLookupLanes(fields, hn::SetTableIndices(kFloats, kRecordIn[Field].data()))...);
  }

  template <std::size_t Bit, class Put, std::size_t... Field, class... Fields>
  static HWY_INLINE void rotate(Put put, std::index_sequence<Field...> each, Fields... fields) {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array lacks the target attribute
    const Float all[] = {fields...};
    if constexpr (constexpr std::size_t kBy = 1 << Bit; kBy < HWY_MIN(Words, kLanes)) {
      const Mask lanes =
          hn::RebindMask(kFloats, hn::MaskFromVec(hn::LoadU(kInts, kRotated[Bit].data())));
      rotate<Bit + 1>(put, each, select(lanes, all[(Field + kBy) % Words], all[Field])...);
    } else {
      (put(all[Field * kLanes % Words], Field * kLanes), ...);
    }
  }
};

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
