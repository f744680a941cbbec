#include "bench/fused_fountain.hpp"

#include <cmath>
#include <memory>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/fused_fountain.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>

#include "vm/src/base/prefetch.hpp"
#include "vm/src/kernels/simd/dispatch.hpp"
#include "vm/src/kernels/simd/interleave-inl.hpp"
#include "vm/src/kernels/simd/random-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

using Fountain = bench::FusedFountain;

constexpr float kGravity = -9.8F;
constexpr float kDrag = 0.5F;
constexpr std::size_t kAhead = 256;  // floats to prefetch by

struct Particles {
  Float x, y, z, speed_x, speed_y, speed_z, age, life;
};

// v' = decay v + first a;  x' = x + first v + second a
struct Step {
  Float dt, decay, first, first_gravity, second_gravity;
};

HWY_INLINE Step step_of(Float dt) {
  const Float z = dt * splat(kDrag);
  const Float second =
      hn::MulAdd(z, hn::MulAdd(z, splat(1.0F / 24), splat(-1.0F / 6)), splat(0.5F));
  const Float first = hn::NegMulAdd(z, second, one());
  const Float fall = dt * splat(kGravity);
  return {dt, hn::NegMulAdd(z, first, one()), first * dt, first * fall, second * dt * fall};
}

HWY_INLINE Particles advanced(const Particles& p, const Step& step) {
  return {hn::MulAdd(p.speed_x, step.first, p.x),
          hn::MulAdd(p.speed_y, step.first, p.y + step.second_gravity),
          hn::MulAdd(p.speed_z, step.first, p.z),
          p.speed_x * step.decay,
          hn::MulAdd(p.speed_y, step.decay, step.first_gravity),
          p.speed_z * step.decay,
          p.age + step.dt,
          p.life};
}

HWY_INLINE Particles load(const float* at, std::size_t stride) {
  for (std::size_t channel = 0; channel < Fountain::Channels; ++channel) {
    prefetch_far(at + channel * stride - kAhead, 1);
  }
  return {hn::Load(kFloats, at),
          hn::Load(kFloats, at + stride),
          hn::Load(kFloats, at + 2 * stride),
          hn::Load(kFloats, at + 3 * stride),
          hn::Load(kFloats, at + 4 * stride),
          hn::Load(kFloats, at + 5 * stride),
          hn::Load(kFloats, at + 6 * stride),
          hn::Load(kFloats, at + 7 * stride)};
}

template <class... Channels>
HWY_INLINE void store(float* at, std::size_t stride, Channels... channels) {
  ((hn::StoreU(channels, kFloats, at), at += stride), ...);
}

// From the youngest to the oldest.
void advance(Fountain& fountain, float dt) {
  float* const first = fountain.first;
  const std::size_t stride = fountain.stride;
  const std::size_t begin = fountain.begin;
  const Step step = step_of(splat(dt));
  std::size_t top = (fountain.end + kLanes - 1) / kLanes * kLanes;
  // The lanes of the end vectors that hold no particle: immortal above, and dead below.
  for (std::size_t i = fountain.end; i < top; ++i) first[Fountain::Life * stride + i] = HUGE_VALF;
  for (std::size_t i = begin / kLanes * kLanes; i < begin; ++i)
    first[Fountain::Life * stride + i] = 0;

  for (; top > begin; top -= kLanes) {
    const Particles p = advanced(load(first + top - kLanes, stride), step);
    if (!hn::AllTrue(kFloats, p.age < p.life)) break;
    store(first + top - kLanes, stride, p.x, p.y, p.z, p.speed_x, p.speed_y, p.speed_z, p.age);
  }
  std::size_t kept = top;
  for (; top > begin; top -= kLanes) {
    const Particles p = advanced(load(first + top - kLanes, stride), step);
    const auto alive = hn::RebindMask(kInts, p.age < p.life);
    const std::size_t survivors = hn::CountTrue(kInts, alive);
    const Int last_lane = hn::Set(kInts, kLanes - 1);
    const Int turn = hn::Iota(kInts, static_cast<std::int32_t>(survivors)) & last_lane;
    const auto order =
        hn::IndicesFromVec(kFloats, hn::TableLookupLanes(chosen_lanes(mask_bits(p.age < p.life)),
                                                         hn::IndicesFromVec(kInts, turn)) &
                                        last_lane);
    store(first + kept - kLanes, stride, hn::TableLookupLanes(p.x, order),
          hn::TableLookupLanes(p.y, order), hn::TableLookupLanes(p.z, order),
          hn::TableLookupLanes(p.speed_x, order), hn::TableLookupLanes(p.speed_y, order),
          hn::TableLookupLanes(p.speed_z, order), hn::TableLookupLanes(p.age, order),
          hn::TableLookupLanes(p.life, order));
    kept -= survivors;
  }
  fountain.begin = kept;
}

HWY_INLINE Float between(float low, float high, const Dice& dice, std::uint32_t draw) {
  return hn::MulAdd(dice.roll(draw), splat(high - low), splat(low));
}

void give_birth(Fountain& fountain, float dt) {
  const double first_age = dt - (1 - fountain.owed) / fountain.rate;
  fountain.owed += fountain.rate * dt;
  const auto count = static_cast<std::uint32_t>(fountain.owed);
  fountain.owed -= count;
  for (std::uint32_t i = 0; i < count; i += kLanes) {
    const Dice dice = {hn::Iota(kBits, fountain.births + i), 0};
    const Float age = hn::NegMulAdd(hn::Iota(kFloats, static_cast<float>(i)),
                                    splat(static_cast<float>(1 / fountain.rate)),
                                    splat(static_cast<float>(first_age)));
    const Particles p =
        advanced({between(-1, 1, dice, 0), between(-1, 1, dice, 1), between(-1, 1, dice, 2),
                  between(-2, 2, dice, 3), between(6, 10, dice, 4), between(-2, 2, dice, 5), zero(),
                  between(1, 2, dice, 6)},
                 step_of(age));
    store(fountain.first + fountain.end + i, fountain.stride, p.x, p.y, p.z, p.speed_x, p.speed_y,
          p.speed_z, p.age, p.life);
  }
  fountain.births += count;
  fountain.end += count;
}

void update(Fountain& fountain, float dt) {
  advance(fountain, dt);
  give_birth(fountain, dt);
}

// Rounded, in the low byte.
HWY_INLINE Bits to_byte(Float of_255) { return to_bits(of_255 + splat(0x1p23F)); }

HWY_INLINE Float line(Float t, float at_zero, float slope) {
  return hn::MulAdd(t, splat(slope), splat(at_zero));
}

// Each of the curves is the least or greatest of a few lines.
HWY_INLINE Float packed_color(Float t) {
  const Float red = min(min(splat(255), line(t, 280.5F, -127.5F)), line(t, 433.5F, -382.5F));
  const Float green = max(max(line(t, 255, -510), line(t, 204, -255)), splat(51));
  const Float blue =
      max(max(line(t, 204, -892.5F), line(t, 38.25F, -63.75F)), line(t, -76.5F, 127.5F));
  const Float alpha = min(min(t * splat(1275), line(t, 280.5F, -127.5F)), line(t, 510, -510));
  return from_bits((to_byte(red) & splat_bits(0xFF)) | hn::ShiftLeft<8>(to_byte(green)) |
                   hn::ShiftLeft<16>(to_byte(blue)) | hn::ShiftLeft<24>(to_byte(alpha)));
}

void fill(const Fountain& fountain, BillboardRecord* records) {
  const std::size_t stride = fountain.stride;
  const float* const last = fountain.first + fountain.end;
  for (const float* at = fountain.first + fountain.begin; at < last;
       at += kLanes, records += kLanes) {
    for (const std::size_t channel :
         {Fountain::X, Fountain::Y, Fountain::Z, Fountain::Age, Fountain::Life}) {
      prefetch_far(at + channel * stride + kAhead, 1);
    }
    const Float t =
        min(one(), hn::LoadU(kFloats, at + Fountain::Age * stride) *
                       hn::ApproximateReciprocal(hn::LoadU(kFloats, at + Fountain::Life * stride)));
    Interleaver<5>::stream(reinterpret_cast<std::byte*>(records), hn::LoadU(kFloats, at),
                           hn::LoadU(kFloats, at + stride), hn::LoadU(kFloats, at + 2 * stride),
                           min(line(t, 0.1F, 0.4F), line(t, 0.55F, -0.5F)), packed_color(t));
  }
  hwy::FlushStream();
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::bench {
namespace {

// Floats below the window, for stores and prefetches to stray into.
constexpr std::size_t kMargin = 512;

}  // namespace

// The odd number of cache lines in a channel keeps the channels out of each other's cache sets.
FusedFountain::FusedFountain(Isa isa, double births_a_second)
    : instruction_set(isa),
      rate(births_a_second),
      begin(kMargin),
      end(kMargin),
      stride((static_cast<std::size_t>(3 * births_a_second) / 1024 + 2) * 1024 + 9 * vm::kRowAlign),
      storage(Channels * stride + vm::kRowAlign) {
  void* start = storage.data();
  std::size_t bytes = storage.size() * sizeof(float);
  first = static_cast<float*>(std::align(64, 1, start, bytes));
}

void FusedFountain::update(float dt) {
  if (end + static_cast<std::size_t>(rate * dt) + kMargin > stride) {
    for (std::size_t channel = 0; channel < Channels; ++channel) {
      std::memmove(first + channel * stride + kMargin, first + channel * stride + begin,
                   live() * sizeof(float));
    }
    end = kMargin + live();
    begin = kMargin;
  }
  using namespace vm;  // NOLINT(google-build-using-namespace): for Highway's namespaces
  MOTE_FOR_ISA(instruction_set, update)(*this, dt);
}

void FusedFountain::fill(BillboardRecord* records) const {
  using namespace vm;  // NOLINT(google-build-using-namespace)
  MOTE_FOR_ISA(instruction_set, fill)(*this, records);
}

}  // namespace mote::bench
#endif
