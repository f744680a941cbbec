// A checksum that keeps up with memcpy.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/simulate/digest.cpp"
#include <hwy/foreach_target.h>

#include <cstring>

#include "vm/src/base/random.hpp"
#include "vm/src/kernels/simd/kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// From any address. For AVX2, GCC makes a memcpy into two half stores, which stall the next load.
HWY_INLINE Bits load_words(const std::byte* bytes) {
#if HWY_TARGET == HWY_SCALAR
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return splat_bits(word);
#else
  const hn::Repartition<std::uint8_t, BitsTag> byte_tag;
  return hn::BitCast(kBits, hn::LoadU(byte_tag, reinterpret_cast<const std::uint8_t*>(bytes)));
#endif
}

void absorb(Digest& sums, const std::byte* blocks, std::size_t count) {
  constexpr std::size_t kVectors = kDigestWords / kLanes;
  std::array<Bits, kVectors> lanes;
  for (std::size_t i = 0; i < kVectors; ++i) lanes[i] = hn::LoadU(kBits, &sums[i * kLanes]);
  for (const std::byte* block = blocks; block != blocks + count * sizeof(Digest);
       block += sizeof(Digest)) {
    for (std::size_t i = 0; i < kVectors; ++i) {
      const Bits words = load_words(block + i * kVectorBytes);
      const Bits product = hn::Mul(lanes[i] ^ words, splat_bits(kMixFirst));
      lanes[i] = product ^ hn::ShiftRight<15>(product);
    }
  }
  for (std::size_t i = 0; i < kVectors; ++i) hn::StoreU(lanes[i], kBits, &sums[i * kLanes]);
}

Digest digest(std::span<const std::byte> bytes) {
  Digest sums;
  sums.fill(kGoldenRatio);
  absorb(sums, bytes.data(), bytes.size() / sizeof(Digest));
  std::array<std::byte, sizeof(Digest)> last{};
  std::ranges::copy(bytes.last(bytes.size() % sizeof(Digest)), last.begin());
  absorb(sums, last.data(), 1);
  return sums;
}

void add_kernels(KernelTable& table) { table.digest = digest; }

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_digest_kernel(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
