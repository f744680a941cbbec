// vm/src/base/random.hpp, a vector at a time.
#if defined(MOTE_RANDOM_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_RANDOM_INL
#undef MOTE_RANDOM_INL
#else
#define MOTE_RANDOM_INL
#endif

#include "vm/src/base/random.hpp"
#include "vm/src/kernels/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

HWY_INLINE Bits mix_bits(Bits bits) {
  bits = hn::Mul(bits ^ hn::ShiftRight<16>(bits), splat_bits(kMixFirst));
  bits = hn::Mul(bits ^ hn::ShiftRight<15>(bits), splat_bits(kMixSecond));
  return bits ^ hn::ShiftRight<16>(bits);
}

HWY_INLINE Bits derive_key(Bits key, Bits number) {
  return mix_bits(key ^ mix_bits(number + splat_bits(kGoldenRatio)));
}

// The top 24 bits, as a float in [0, 1).
HWY_INLINE Float to_fraction(Bits bits) {
  return to_float(hn::ShiftRight<8>(bits)) * splat(0x1p-24F);
}

// An op's draws for each particle: a key operand and a salt.
struct Dice {
  Bits key;
  std::uint32_t salt;

  // The op's `draw`th fraction, for `draw` below 16.
  [[nodiscard]] HWY_INLINE Float roll(std::uint32_t draw) const {
    return to_fraction(mix_bits(key + splat_bits(use_bits(salt, draw))));
  }
};

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
