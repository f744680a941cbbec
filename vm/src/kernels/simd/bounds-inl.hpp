// Bounds are gathered in vectors from page to page, and reduced once for the emitter.
#if defined(MOTE_BOUNDS_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_BOUNDS_INL
#undef MOTE_BOUNDS_INL
#else
#define MOTE_BOUNDS_INL
#endif

#include "vm/src/interpreter/machine.hpp"
#include "vm/src/kernels/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

// One axis of RunningBounds::spread, held in registers.
class Spread {
 public:
  HWY_INLINE Spread() : low_(splat(Bounds::kFar)), high_(splat(-Bounds::kFar)) {}
  HWY_INLINE Spread(Machine& machine, std::size_t axis)
      : low_(hn::Load(kFloats, machine.bounds.spread.low[axis].data())),
        high_(hn::Load(kFloats, machine.bounds.spread.high[axis].data())) {}

  // A NaN is passed over.
  HWY_INLINE void add(Float values) {
    low_ = min(values, low_);
    high_ = max(values, high_);
  }

  HWY_INLINE void add(Float values, Mask used) {
    low_ = select(used, min(values, low_), low_);
    high_ = select(used, max(values, high_), high_);
  }

  HWY_INLINE void save(Machine& machine, std::size_t axis) const {
    hn::Store(low_, kFloats, machine.bounds.spread.low[axis].data());
    hn::Store(high_, kFloats, machine.bounds.spread.high[axis].data());
  }

  [[nodiscard]] HWY_INLINE float least() const {
    return hn::GetLane(hn::MinOfLanes(kFloats, low_));
  }
  [[nodiscard]] HWY_INLINE float most() const {
    return hn::GetLane(hn::MaxOfLanes(kFloats, high_));
  }

 private:
  Float low_;
  Float high_;
};

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
