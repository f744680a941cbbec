// Trail: a strip through where each particle has been. The usual one, which faces the camera, is
// woven for a vector of particles at once. Any other goes through the StripWriter.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/draw/trail.cpp"
#include <hwy/foreach_target.h>

#include <bit>

#include "vm/src/kernels/draw/strips-inl.hpp"
#include "vm/src/kernels/draw/trail_path-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// Where its operands are.
struct TrailAt {
  static constexpr std::size_t kDuration = StripStyle::kOperands, kTaper = kDuration + 1,
                               kTailColor = kTaper + 1, kNormal = kTailColor + 4,
                               kSmooth = kNormal + 3, kEvery = kSmooth + 1, kPaint = kEvery + 2,
                               kPosition = kPaint + kPaintOperands, kCap = kPosition + 5,
                               kCorners = kCap + 1, kPoints = kCorners + 1;
};

constexpr std::size_t kMostJoints = kRoundCap + TrailPaths::kMostKnots;
static_assert(kMostJoints <= 64, "each needs a bit of a word");
static_assert(kMostJoints * kLanes <= kMaxPageLanes, "the joints of a vector of trails must fit");

// A joint of the cap, in half widths: how far ahead of the head it is, and how wide. `u` is added
// to the head's.
struct CapJoint {
  float ahead, girth, u;
};
constexpr CapJoint kImageCapJoint = {1, 1, -0.5F};
constexpr std::array<CapJoint, kRoundCap> kRoundCapJoints = {
    {{1, 0, 0}, {0.92388F, 0.38268F, 0}, {0.70711F, 0.70711F, 0}, {0.38268F, 0.92388F, 0}}};

class Trails {
 public:
  HWY_INLINE Trails(Machine& machine, const Instruction& instruction, const TrailShape& shape)
      : style_(machine, instruction.operands),
        tapers_(machine, instruction.operands + TrailAt::kTaper),
        everies_(machine, instruction.operands + TrailAt::kEvery),
        tail_colors_(machine, instruction.operands + TrailAt::kTailColor),
        normals_(machine, instruction.operands + TrailAt::kNormal),
        paints_(machine, instruction.operands + TrailAt::kPaint),
        paths_(machine, shape, machine.read(instruction.operands[TrailAt::kDuration])[0],
               instruction.operands + TrailAt::kPosition, instruction.operands + TrailAt::kPoints),
        placer_(machine),
        machine_(machine),
        target_(*machine.drawing.target),
        strips_(*target_.strips),
        look_(machine.binding.program->looks[instruction.operands[TrailAt::kPaint].index]),
        values_(machine, instruction, look_),
        cap_(shape.cap),
        has_corners_(shape.corners != 0) {
    strips_.pieces = shape.pieces;
    strips_.lie = lie_by_normal(machine, instruction.operands + TrailAt::kNormal);
    const Lanes every = machine.read(instruction.operands[TrailAt::kEvery]);
    is_usual_ = shape.pieces == 1 && strips_.lie == StripLie::Facing && values_.count() == 0 &&
                !every.varies && every[0] == 0;
  }

  void draw() {
    const Member* member = machine_.binding.members.data();
    Shown* shown = machine_.drawing.shown;
    for (std::size_t first = 0; first < machine_.count; first += kLanes) {
      const std::size_t lanes = HWY_MIN(kLanes, machine_.count - first);
      if (!find_joints(first, lanes)) continue;
      is_usual_ ? weave(first) : hand_over(first, lanes);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        while (first + lane >= member->first + member->count) ++member, ++shown;
        const auto segments = static_cast<std::uint32_t>(segments_[lane]);
        shown->segments +=
            is_usual_ ? write(lane, segments) : (segments - breaks_in(lane)) * strips_.pieces;
      }
    }
  }

 private:
  // One that had faded out when it died leaves nothing to see.
  [[nodiscard]] HWY_INLINE Mask may_show(std::size_t first, std::size_t lanes) const {
    const Mask used = hn::FirstN(kFloats, lanes);
    if (!machine_.drawing.has_remains || !look_.program.empty() ||
        (look_.blend() != Blend::Alpha && look_.blend() != Blend::Additive))
      return used;
    return hn::AndNot(hn::And(paths_.gone(first) > zero(), paints_.color(first).a <= zero()), used);
  }

  [[nodiscard]] HWY_INLINE Float half_width_at(std::size_t first, Float share) const {
    return half_width(style_.widths.at(first) * (one() - tapers_.at(first) * share),
                      placer_.scale(first));
  }

  [[nodiscard]] HWY_INLINE PaintWords paint_at(std::size_t first, Float share) const {
    const Float4 head = paints_.color(first);
    const Float4 tail = tail_colors_.at(first);
    return paints_.at(first,
                      {mix(head.r, head.r * tail.r, share), mix(head.g, head.g * tail.g, share),
                       mix(head.b, head.b * tail.b, share), mix(head.a, head.a * tail.a, share)});
  }

  [[nodiscard]] CapJoint cap_joint(std::size_t joint) const {
    if (joint >= cap_) return {0, 1, 0};
    return cap_ == kImageCap ? kImageCapJoint : kRoundCapJoints[joint];
  }

  // False if no lane has a segment.
  HWY_INLINE bool find_joints(std::size_t first, std::size_t lanes) {
    Int segments;
    count_ = cap_ + paths_.find(first, may_show(first, lanes), &knots_[cap_], segments);
    if (count_ == cap_ + 1) return false;
    segments +=
        hn::IfThenElseZero(segments > hn::Zero(kInts), hn::Set(kInts, static_cast<int>(cap_)));
    hn::Store(segments, kInts, segments_.data());
    add_cap(first);
    if (has_corners_) find_breaks();
    return true;
  }

  // The segment that fills the outside of a corner would stick out of a sharp one, which so has
  // none.
  void find_breaks() {
    constexpr float kSharpCosine = -0.25F;
    breaks_.fill(0);
    for (std::size_t joint = cap_ + 2; joint + 1 < count_; ++joint) {
      const auto step_to = [&](std::size_t end)
                               HWY_ATTR { return knots_[end].position - knots_[end - 1].position; };
      const Mask repeats = dot(step_to(joint), step_to(joint)) == zero();
      if (hn::AllFalse(kFloats, repeats)) continue;
      const Float cosine =
          dot(unit_or(step_to(joint - 1), zero3()), unit_or(step_to(joint + 1), zero3()));
      for_each_lane(hn::And(repeats, cosine < splat(kSharpCosine)),
                    [&](std::size_t lane) { breaks_[lane] |= std::uint64_t{1} << joint; });
    }
  }

  [[nodiscard]] bool breaks_at(std::size_t lane, std::size_t joint) const {
    return (breaks_[lane] >> joint & 1) != 0;
  }
  [[nodiscard]] std::uint32_t breaks_in(std::size_t lane) const {
    return has_corners_ ? static_cast<std::uint32_t>(std::popcount(breaks_[lane])) : 0;
  }

  // It is round as the eye sees it, and no longer than the trail, so a particle at rest has none.
  HWY_INLINE void add_cap(std::size_t first) {
    // A knot that is nearer than this many half widths gives too rough a direction.
    constexpr float kNear = 1.0F / 16;
    const Knot& head = knots_[cap_];
    const Float radius = half_width_at(first, head.share);
    const Float squared = radius * radius;
    Float3 back = knots_[cap_ + 1].position - head.position;
    Float furthest = dot(back, back);
    for (std::size_t joint = cap_ + 2;
         cap_ != 0 && joint < count_ && !hn::AllFalse(kFloats, furthest < squared); ++joint) {
      const Float3 offset = knots_[joint].position - head.position;
      back = select(furthest < squared * splat(kNear * kNear), offset, back);
      furthest = max(dot(offset, offset), furthest);
    }
    Float3 sight = line_of_sight(target_.view, head.position);
    if (strips_.lie == StripLie::Plane)
      sight = zero3() - unit_or(normals_.at(first), sight * splat(-1));
    head_side_ = side_or(cross(back, sight), splat3(target_.view.up));
    const Float3 ahead = unit_or(cross(head_side_, sight), zero3()) * sqrt(min(furthest, squared));
    for (std::size_t joint = 0; joint < cap_; ++joint)
      knots_[joint] = {head.position + ahead * splat(cap_joint(joint).ahead), head.share};
  }

  HWY_INLINE void weave(std::size_t first) {
    Float3 side = head_side_;
    for (std::size_t joint = 0; joint < count_; ++joint) {
      const auto& [here, share] = knots_[joint];
      const Float3& before = knots_[joint == 0 ? 0 : joint - 1].position;
      if (joint > cap_) {
        const Float3 tangent = knots_[HWY_MIN(joint + 1, count_ - 1)].position - before;
        side = side_or(cross(tangent, line_of_sight(target_.view, here)), side);
      }
      const CapJoint cap = cap_joint(joint);
      woven_[joint].weave(
          here, side * splat(target_.hand), half_width_at(first, share) * splat(cap.girth),
          texture_u(style_.repeats.at(first), style_.scrolls.at(first), share) + splat(cap.u),
          one(), paint_at(first, share), zero());
      hn::Store(segment_keys(target_, before, here), kFloats, &keys_[joint * kLanes]);
    }
  }

  // Returns the segments that it has written.
  [[nodiscard]] HWY_INLINE std::uint32_t write(std::size_t lane, std::uint32_t segments) const {
    if (segments == 0) return 0;
    std::byte* const vertices = strips_.vertices.claim((segments + 1) * WovenJoints::kBytes);
    const std::uint32_t written = segments - breaks_in(lane);
    std::byte* records = target_.records->claim(written * sizeof(StripRecord));
    std::byte* keys =
        target_.keys != nullptr ? target_.keys->range.claim(written * sizeof(float)) : nullptr;
    if (vertices == nullptr || records == nullptr) return 0;
    const std::uint32_t head = strips_.next_index;
    strips_.next_index += 2 * (segments + 1);
    const bool uncached = strips_.uncached;
    woven_[0].write(lane, vertices, uncached);
    for (std::uint32_t joint = 1; joint <= segments; ++joint) {
      woven_[joint].write(lane, vertices + joint * WovenJoints::kBytes, uncached);
      if (written != segments && breaks_at(lane, joint)) continue;
      const StripRecord record = segment_to(head + 2 * joint);
      std::memcpy(records, &record, sizeof record);
      records += sizeof record;
      if (keys == nullptr) continue;
      std::memcpy(keys, &keys_[joint * kLanes + lane], sizeof(float));
      keys += sizeof(float);
    }
    return written;
  }

  void hand_over(std::size_t first, std::size_t lanes) {
    std::array<std::size_t, kLanes> places;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      places[lane] = strips_.waiting;
      if (segments_[lane] != 0) strips_.waiting += static_cast<std::size_t>(segments_[lane]) + 1;
    }
    const Int segments = hn::Load(kInts, segments_.data());
    const Float3& head = knots_[cap_].position;
    Float covered = zero();
    for (std::size_t joint = 0; joint < count_; ++joint) {
      const auto& [here, share] = knots_[joint];
      if (joint > cap_) covered = covered + length(here - knots_[joint - 1].position);
      const Float along =
          (joint < cap_ ? hn::Neg(length(here - head)) : covered) / placer_.scale(first);
      const CapJoint cap = cap_joint(joint);
      const Joints joints = {here,
                             half_width_at(first, share) * splat(cap.girth),
                             texture_u(style_.repeats.at(first), style_.scrolls.at(first), share,
                                       everies_.at(first), along) +
                                 splat(cap.u),
                             one(),
                             paint_at(first, share),
                             splat(joint == 0 ? 1 : 0),
                             normals_.at(first),
                             one(),
                             zero()};
      Float from_head = max(along, zero());
      const Int earlier = hn::Set(kInts, joint == 0 ? 0 : static_cast<int>(joint) - 1);
      for_each_lane(hn::RebindMask(kFloats, segments > earlier), [&](std::size_t lane) HWY_ATTR {
        put_joint(strips_, places[lane] + joint, joints, lane);
        if (breaks_at(lane, joint)) strips_.row(JointRow::Starts)[places[lane] + joint] = 1;
        put_values(strips_, places[lane] + joint, values_, first + lane, lane_of(from_head, lane));
      });
    }
    write_joints(target_, true);
  }

  StripStyle style_;
  Reader<Float> tapers_, everies_;
  Reader<Float4> tail_colors_;
  Reader<Float3> normals_;
  PaintWordReader paints_;
  TrailPaths paths_;
  Placer placer_;
  Machine& machine_;
  const DrawTarget& target_;
  StripWriter& strips_;
  const Look& look_;
  JointValues values_;
  std::size_t cap_;  // joints ahead of the head
  bool has_corners_;
  bool is_usual_;

  // Of the vector of particles in hand.
  std::size_t count_ = 0;
  Float3 head_side_;
  std::array<Knot, kMostJoints> knots_;
  HWY_ALIGN std::array<std::int32_t, kLanes> segments_;
  std::array<std::uint64_t, kLanes> breaks_{};  // a bit for each joint that starts a new strip
  std::array<WovenJoints, kMostJoints> woven_;
  HWY_ALIGN std::array<float, kMostJoints * kLanes> keys_;
};

void trail(Machine& machine, const Instruction& instruction) {
  const Operand* operands = instruction.operands;
  Trails(machine, instruction,
         trail_shape(instruction.input_count - TrailAt::kPoints - machine.drawing.target->values,
                     operands[TrailAt::kCorners].index, operands[TrailAt::kCap].index,
                     machine.read(operands[TrailAt::kSmooth])[0]))
      .draw();
}

void add_kernels(KernelTable& table) {
  enter<Op::Trail>(table, trail,
                   "width repeat scroll duration taper tailColor:4 normal:3 smooth repeatEvery "
                   "lingers look variant tile:3 lit color:4 position:3 age end cap corners points");
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_trail_kernel(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
