// Trail: a strip through where each particle has been. A vector of particles goes from the head
// back through the samples of TrailPoint, a joint at a time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/draw/trail.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/draw/strips-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// Where its operands are.
struct TrailAt {
  static constexpr std::size_t kDuration = StripStyle::kOperands, kTaper = kDuration + 1,
                               kTailColor = kTaper + 1, kPaint = kTailColor + 4,
                               kPosition = kPaint + kPaintOperands, kAge = kPosition + 3,
                               kPoints = kAge + 1;
};

constexpr std::size_t kMostSlots = kMaxTrailSegments + 1;

class Trails {
 public:
  HWY_INLINE Trails(Machine& machine, const Instruction& instruction)
      : style_(machine, instruction.operands),
        tapers_(machine, instruction.operands + TrailAt::kTaper),
        tail_colors_(machine, instruction.operands + TrailAt::kTailColor),
        paints_(machine, instruction.operands + TrailAt::kPaint),
        positions_(machine, instruction.operands + TrailAt::kPosition),
        ages_(machine, instruction.operands + TrailAt::kAge),
        placer_(machine),
        machine_(machine),
        slots_((instruction.input_count - TrailAt::kPoints - machine.drawing.target->values) / 3),
        duration_(machine.read(instruction.operands[TrailAt::kDuration])[0]) {
    for (std::size_t i = 0; i < 3 * slots_; ++i)
      points_[i] = machine.read(instruction.operands[TrailAt::kPoints + i]);
  }

  void draw() {
    const Member* member = machine_.binding.members.data();
    Shown* shown = machine_.drawing.shown;
    for (std::size_t first = 0; first < machine_.count; first += kLanes) {
      const std::size_t lanes = HWY_MIN(kLanes, machine_.count - first);
      HWY_ALIGN std::array<std::int32_t, kLanes> segments;
      hn::Store(weave(first, lanes), kInts, segments.data());
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        if (first + lane == member->first + member->count) ++member, ++shown;
        shown->segments += write(lane, static_cast<std::uint32_t>(segments[lane]));
      }
    }
  }

 private:
  [[nodiscard]] HWY_INLINE Float3 sample(std::size_t first, Int slot) const {
    Float3 point = zero3();
    for (std::size_t each = 0; each < slots_; ++each) {
      const auto part = [&](std::size_t axis) HWY_ATTR {
        const Lanes& values = points_[3 * each + axis];
        return values.varies ? hn::LoadU(kFloats, values.data + first) : splat(*values.data);
      };
      point = select(hn::RebindMask(kFloats, slot == hn::Set(kInts, static_cast<int>(each))),
                     {part(0), part(1), part(2)}, point);
    }
    return point;
  }

  // Returns each lane's segments. The last joint is drawn in, so that the tail moves as smoothly as
  // the head.
  HWY_INLINE Int weave(std::size_t first, std::size_t lanes) {
    const DrawTarget& target = *machine_.drawing.target;
    const Float age = ages_.at(first);
    const Float span = min(splat(duration_), age);
    const Float interval = splat(duration_ / static_cast<float>(slots_ - 1));
    const Float slots = splat(static_cast<float>(slots_));
    const Float newest = floor(clamp(age / interval, 0, 0x1p23F));
    const Float oldest = max(newest - slots + one(), zero());
    Float number = select(age - newest * interval > zero(), newest, newest - one());
    Int slot = hn::ConvertTo(
        kInts, clamp(number - slots * floor(number / slots), 0, static_cast<float>(slots_ - 1)));

    const Float4 head = paints_.color(first);
    const Float4 tail = tail_colors_.at(first);
    Float3 stored = positions_.at(first);
    Float3 here = placer_.place(first, stored);
    Float3 before = here;
    Float3 side = splat3(target.view.up);
    Float behind = zero();  // seconds from the head to `here`
    Mask goes_on = hn::And(span > zero(), hn::FirstN(kFloats, lanes));
    Int segments = hn::Zero(kInts);
    for (std::size_t joint = 0;; ++joint) {
      goes_on = hn::And(goes_on, hn::And(number >= oldest, behind < span));
      const bool is_last = joint == slots_ || hn::AllFalse(kFloats, goes_on);
      const Float next_behind = age - number * interval;
      Float3 next = here;
      if (!is_last) {
        const Float3 point = sample(first, slot);
        const Float share = (span - behind) / (next_behind - behind);
        stored = select(next_behind > span, stored + (point - stored) * share, point);
        next = select(goes_on, placer_.place(first, stored), here);
      }

      side = side_or(sideways(target.view, next - before, here), side);
      const Float share = behind / span;
      const Float width = style_.widths.at(first) * (one() - tapers_.at(first) * share);
      const Float4 color = {
          mix(head.r, head.r * tail.r, share), mix(head.g, head.g * tail.g, share),
          mix(head.b, head.b * tail.b, share), mix(head.a, head.a * tail.a, share)};
      woven_[joint].weave(here, side * half_width(width, placer_.scale(first)),
                          texture_u(style_.repeats.at(first), style_.scrolls.at(first), share),
                          one(), paints_.at(first, color));
      hn::Store(segment_keys(target, before, here), kFloats, &keys_[joint * kLanes]);
      if (is_last) return segments;

      segments -= hn::VecFromMask(kInts, hn::RebindMask(kInts, goes_on));
      before = here;
      here = next;
      behind = min(next_behind, span);
      number = number - one();
      slot =
          hn::IfThenElse(slot == hn::Zero(kInts), hn::Set(kInts, static_cast<int>(slots_)), slot) -
          hn::Set(kInts, 1);
    }
  }

  // Returns the segments that it has written.
  HWY_INLINE std::uint32_t write(std::size_t lane, std::uint32_t segments) const {
    if (segments == 0) return 0;
    const DrawTarget& target = *machine_.drawing.target;
    std::byte* const vertices = target.strips->vertices.claim((segments + 1) * WovenJoints::kBytes);
    std::byte* const records = target.records->claim(segments * sizeof(StripRecord));
    std::byte* const keys =
        target.keys != nullptr ? target.keys->range.claim(segments * sizeof(float)) : nullptr;
    if (vertices == nullptr || records == nullptr) return 0;
    const std::uint32_t head = target.strips->next_index;
    target.strips->next_index += 2 * (segments + 1);
    const bool uncached = target.strips->uncached;
    woven_[0].write(lane, vertices, uncached);
    for (std::uint32_t joint = 1; joint <= segments; ++joint) {
      woven_[joint].write(lane, vertices + joint * WovenJoints::kBytes, uncached);
      const StripRecord record = segment_to(head + 2 * joint);
      std::memcpy(records + (joint - 1) * sizeof record, &record, sizeof record);
      if (keys != nullptr)
        std::memcpy(keys + (joint - 1) * sizeof(float), &keys_[joint * kLanes + lane],
                    sizeof(float));
    }
    return segments;
  }

  StripStyle style_;
  Reader<Float> tapers_;
  Reader<Float4> tail_colors_;
  PaintWordReader paints_;
  Reader<Float3> positions_;
  Reader<Float> ages_;
  Placer placer_;
  Machine& machine_;
  std::size_t slots_;
  float duration_;
  std::array<Lanes, 3 * kMostSlots> points_;
  std::array<WovenJoints, 1 + kMostSlots> woven_;
  HWY_ALIGN std::array<float, (1 + kMostSlots) * kLanes> keys_;
};

void trail(Machine& machine, const Instruction& instruction) {
  Trails(machine, instruction).draw();
}

void add_kernels(KernelTable& table) {
  enter<Op::Trail>(table, trail,
                   "width repeat scroll duration taper tailColor:4 look variant tile:3 lit color:4 "
                   "position:3 age points");
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_trail_kernel(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
