// Where a vector of particles has been: from each head back through the samples of TrailPoint and
// the corners of its bounces, a knot at a time.
#if defined(MOTE_TRAIL_PATH_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_TRAIL_PATH_INL
#undef MOTE_TRAIL_PATH_INL
#else
#define MOTE_TRAIL_PATH_INL
#endif

#include "vm/src/interpreter/page_walk.hpp"
#include "vm/src/kernels/draw/paint-inl.hpp"
#include "vm/src/program/drawing.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

struct Knot {
  Float3 position;  // from the camera
  Float share;      // of the way from a living head to the tail, in time
};

class TrailPaths {
 public:
  static constexpr std::size_t kMostSlots = kMaxTrailSegments + 1;
  static constexpr std::size_t kMostKnots = 1 + kMostSlots + std::size_t{2} * kMaxTrailCorners;

  // `particle` is the op's position, age and end, and `points` are its repeated operands.
  HWY_INLINE TrailPaths(const Machine& machine, const TrailShape& shape, float duration,
                        const Operand* particle, const Operand* points)
      : positions_(machine, particle),
        ages_(machine, particle + 3),
        ends_(machine, particle + 4),
        stepped_ages_(machine, machine.drawing.looks_back ? &kSteppedAgeInput : particle + 3),
        gone_(machine.drawing.has_remains ? machine.read(kGoneInput) : Lanes{&kAlive, false}),
        placer_(machine),
        slots_(shape.slots),
        corners_(shape.corners),
        duration_(duration),
        smooth_(shape.pieces > 1),
        looks_back_(machine.drawing.looks_back),
        has_remains_(machine.drawing.has_remains) {
    for (std::size_t i = 0; i < 3 * slots_ + 4 * corners_; ++i)
      points_[i] = machine.read(points[i]);
  }

  // Seconds since each died; 0 for the living.
  [[nodiscard]] HWY_INLINE Float gone(std::size_t first) const {
    return has_remains_ ? gone_.at(first) + overrun(first) : zero();
  }

  // Fills `knots` from the head on, and returns how many. A lane repeats its last knot once it has
  // had its `segments`. The last is drawn in, so that the tail moves as smoothly as the head.
  HWY_INLINE std::size_t find(std::size_t first, Mask wanted, Knot* knots, Int& segments) const {
    const Float over = has_remains_ ? overrun(first) : zero();
    const Float since = gone(first);
    const Float age = ages_.at(first) - over;
    const Float whole_span = min(splat(duration_), age + since);
    const Float span = whole_span - since;
    const Float interval = splat(duration_ / static_cast<float>(slots_ - 1));
    // Seconds. Knots that are closer would give a direction that is all rounding.
    const Float instant = min(interval * splat(1e-3F), splat(1e-4F));
    const Float newest = sample_number(age, interval);
    Cursor at = {.number = select(age - newest * interval > instant, newest, newest - one()),
                 .oldest = max(sample_number(stepped_ages_.at(first), interval) -
                                   splat(static_cast<float>(slots_ - 1)),
                               zero()),
                 .unshown = stepped_ages_.at(first) - age,
                 .visits = zero()};
    at.slot = slot_of(at.number);
    for (std::size_t corner = 0; corner < corners_; ++corner) {
      const Mask is_later = operand(first, 3 * (slots_ + corners_) + corner) <= at.unshown;
      at.visits = at.visits + hn::IfThenElseZero(is_later, splat(2));
    }

    Float3 stored = positions_.at(first);
    if (has_remains_) {
      const Waypoint last = peek(first, at, age, interval);
      stored = stored + (last.point - stored) * clamp(share_of(over, over + last.behind), 0, 1);
    }
    Float3 here = placer_.place(first, stored);
    Waypoint before = {stored, zero()};
    Float behind = zero();  // seconds from the head to `here`
    Mask goes_on = hn::And(span > zero(), wanted);
    segments = hn::Zero(kInts);
    for (std::size_t knot = 0;; ++knot) {
      knots[knot] = {here, (behind + since) / whole_span};
      const Float earliest = looks_back_ ? zero() : at.oldest;
      goes_on = hn::And(goes_on, hn::And(at.number >= earliest, behind + instant < span));
      if (knot == slots_ + 2 * corners_ || hn::AllFalse(kFloats, goes_on)) return knot + 1;

      const Waypoint next = peek(first, at, age, interval);
      const Float share = (span - behind) / (next.behind - behind);
      Float3 tail = stored + (next.point - stored) * share;
      if (smooth_) {
        tail = tail + bulge(before, {stored, behind}, next, span);
        before = {stored, behind};
      }
      stored = select(next.behind > span, tail, next.point);
      here = select(goes_on, placer_.place(first, stored), here);
      behind = min(next.behind, span);
      segments -= hn::VecFromMask(kInts, hn::RebindMask(kInts, goes_on));
      advance(at, next.is_corner);
    }
  }

 private:
  static constexpr float kAlive = 0;

  // How far back each lane has got.
  struct Cursor {
    Float number;  // of the next sample
    Int slot = hn::Zero(kInts);
    Float oldest;   // the number of the oldest that is still stored
    Float unshown;  // seconds from the head to the end of the latest step
    Float visits;   // to corners. Each has two, so that the strip turns there and keeps its width.
  };

  struct Waypoint {
    Float3 point;
    Float behind;  // seconds from the head
    Mask is_corner = hn::FirstN(kFloats, 0);
  };

  static HWY_INLINE Float sample_number(Float age, Float interval) {
    return floor(clamp(age / interval, 0, 0x1p23F));
  }

  // From the chord between the last two of these to the parabola through all three, at `behind`.
  // Zero unless they are evenly spaced, which holds it to a quarter of the longer chord.
  static HWY_INLINE Float3 bulge(const Waypoint& first, const Waypoint& second,
                                 const Waypoint& third, Float behind) {
    const Float earlier = second.behind - first.behind;
    const Float later = third.behind - second.behind;
    const Float share = (behind - second.behind) / later;
    const Float3 bend = (third.point - second.point) - (second.point - first.point);
    return select(abs(earlier - later) < later * splat(0.01F),
                  bend * (share * (share - one()) * splat(0.5F)), zero3());
  }

  [[nodiscard]] HWY_INLINE Int slot_of(Float number) const {
    const Float slots = splat(static_cast<float>(slots_));
    return hn::ConvertTo(
        kInts, clamp(number - slots * floor(number / slots), 0, static_cast<float>(slots_ - 1)));
  }

  // Seconds by which its last step took a particle past the end of its life.
  [[nodiscard]] HWY_INLINE Float overrun(std::size_t first) const {
    const Float end = ends_.at(first);
    return hn::IfThenElseZero(end > zero(), max(ages_.at(first) - end, zero()));
  }

  [[nodiscard]] HWY_INLINE Float operand(std::size_t first, std::size_t index) const {
    const Lanes& values = points_[index];
    return values.varies ? hn::LoadU(kFloats, values.data + first) : splat(*values.data);
  }

  [[nodiscard]] HWY_INLINE Float3 point(std::size_t first, std::size_t index) const {
    return {operand(first, 3 * index), operand(first, 3 * index + 1),
            operand(first, 3 * index + 2)};
  }

  [[nodiscard]] HWY_INLINE Float3 sample(std::size_t first, Int slot) const {
    Float3 found = zero3();
    for (std::size_t each = 0; each < slots_; ++each) {
      found = select(hn::RebindMask(kFloats, slot == hn::Set(kInts, static_cast<int>(each))),
                     point(first, each), found);
    }
    return found;
  }

  // A frame between two ticks may need samples that the later tick has overwritten. They are taken
  // to lie on the line through the two oldest, as Interpreter::measure_tails takes them.
  [[nodiscard]] Float3 with_lost_samples(std::size_t first, const Cursor& at,
                                         const Float3& stored) const {
    const Mask lost = at.number < at.oldest;
    if (hn::AllFalse(kFloats, lost)) return stored;
    const Float3 oldest = sample(first, slot_of(at.oldest));
    const Float3 later = sample(first, slot_of(at.oldest + one()));
    return select(lost, oldest + (oldest - later) * (at.oldest - at.number), stored);
  }

  [[nodiscard]] HWY_INLINE Waypoint peek(std::size_t first, const Cursor& at, Float age,
                                         Float interval) const {
    Waypoint next = {sample(first, at.slot), age - at.number * interval};
    if (looks_back_) next.point = with_lost_samples(first, at, next.point);
    for (std::size_t corner = 0; corner < corners_; ++corner) {
      const Float since = operand(first, 3 * (slots_ + corners_) + corner);
      const Mask is_next = floor(at.visits * splat(0.5F)) == splat(static_cast<float>(corner));
      const Mask turns = hn::And(hn::And(is_next, since < splat(duration_) + interval),
                                 since - at.unshown <= next.behind);
      next = {select(turns, point(first, slots_ + corner), next.point),
              select(turns, since - at.unshown, next.behind), hn::Or(next.is_corner, turns)};
    }
    return next;
  }

  HWY_INLINE void advance(Cursor& at, Mask at_corner) const {
    const Int earlier = hn::IfThenElse(at.slot == hn::Zero(kInts),
                                       hn::Set(kInts, static_cast<int>(slots_)), at.slot) -
                        hn::Set(kInts, 1);
    at.slot = hn::IfThenElse(hn::RebindMask(kInts, at_corner), at.slot, earlier);
    at.number = at.number - hn::IfThenZeroElse(at_corner, one());
    at.visits = at.visits + hn::IfThenElseZero(at_corner, one());
  }

  Reader<Float3> positions_;
  Reader<Float> ages_, ends_, stepped_ages_, gone_;
  Placer placer_;
  std::size_t slots_;
  std::size_t corners_;
  float duration_;
  bool smooth_;
  bool looks_back_;
  bool has_remains_;
  // The samples, the corners from the latest back, and the seconds since each corner.
  std::array<Lanes, 3 * kMostSlots + std::size_t{4} * kMaxTrailCorners> points_;
};

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
