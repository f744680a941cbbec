// Ribbon: a strip through the particles of each of an instance's strands.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/draw/ribbons.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/interpreter/strands.hpp"
#include "vm/src/kernels/draw/strips-inl.hpp"
#include "vm/src/program/drawing.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// Where its operands are.
struct RibbonAt {
  static constexpr std::size_t kRepeat = 1, kStrand = StripStyle::kOperands, kNormal = kStrand + 1,
                               kFrom = kNormal + 3, kTo = kFrom + 3, kSmooth = kTo + 3,
                               kEvery = kSmooth + 1, kTaper = kEvery + 1, kByJoint = kTaper + 2,
                               kPaint = kByJoint + 1, kPosition = kPaint + kPaintOperands,
                               kAlong = kPosition + 3, kTeleports = kAlong + 1,
                               kForm = kTeleports + 1;
};

class Ribbons {
 public:
  HWY_INLINE Ribbons(Machine& machine, const Instruction& instruction)
      : style_(machine, instruction.operands),
        normals_(machine, instruction.operands + RibbonAt::kNormal),
        froms_(machine, instruction.operands + RibbonAt::kFrom),
        tos_(machine, instruction.operands + RibbonAt::kTo),
        everies_(machine, instruction.operands + RibbonAt::kEvery),
        head_tapers_(machine, instruction.operands + RibbonAt::kTaper),
        tail_tapers_(machine, instruction.operands + RibbonAt::kTaper + 1),
        paints_(machine, instruction.operands + RibbonAt::kPaint),
        positions_(machine, instruction.operands + RibbonAt::kPosition),
        placer_(machine),
        values_(machine, instruction,
                machine.binding.program->looks[instruction.operands[RibbonAt::kPaint].index]),
        machine_(machine),
        operands_(instruction.operands),
        target_(*machine.drawing.target),
        strips_(*target_.strips),
        strands_(*strips_.strands),
        lanes_(strands_.lanes),
        form_(static_cast<RibbonForm>(operands_[RibbonAt::kForm].index)) {
    strips_.pieces = smooth_pieces(machine.read(operands_[RibbonAt::kSmooth])[0]);
    strips_.lie =
        is_sheet() ? StripLie::Sheet : lie_by_normal(machine, operands_ + RibbonAt::kNormal);
  }

  void draw() {
    if (form_ == RibbonForm::Runs) {
      place_runs();
    } else {
      read_lanes();
      if (!(machine_.drawing.walk != nullptr ? take_page() : take_members())) return;
    }
    put_lanes();
    strips_.waiting += ready_;
    // Without pages to come, `finish_strips` writes them all.
    if (ready_ != 0 && machine_.drawing.walk != nullptr) write_joints(target_, false);
  }

 private:
  [[nodiscard]] bool is_sheet() const { return form_ >= RibbonForm::Sheet; }

  // A sheet's, from its particle.
  struct Edges {
    Float3 from, to;
  };
  [[nodiscard]] HWY_INLINE Edges edges(std::size_t lane) const {
    const Float3 from = froms_.at(lane);
    const Float3 to = tos_.at(lane);
    if (form_ != RibbonForm::Swivel) return {from, to};
    const Float3 line = unit_or(from - to, zero3());
    const Float3 left = unit_or(cross(normals_.at(lane), splat3(target_.view.forward)), line);
    return {left * dot(from, line), left * dot(to, line)};
  }

  // As stored. A sheet's is half way between its edges.
  [[nodiscard]] HWY_INLINE Float3 middle(std::size_t lane) const {
    const Float3 position = positions_.at(lane);
    if (!is_sheet()) return position;
    const Edges own = edges(lane);
    return position + (own.from + own.to) * splat(0.5F);
  }

  // See StripLie.
  [[nodiscard]] HWY_INLINE Float3 guide(std::size_t lane, Float scale) const {
    if (!is_sheet()) return normals_.at(lane);
    const Edges own = edges(lane);
    return (own.to - own.from) * (scale * splat(0.5F));
  }

  HWY_INLINE void read_lanes() {
    const Reader<Float> strands(machine_, operands_ + RibbonAt::kStrand);
    const Reader<Float> teleports(machine_, operands_ + RibbonAt::kTeleports);
    for (std::size_t lane = 0; lane < machine_.count; lane += kLanes) {
      hn::StoreU(strands.at(lane) + zero(), kFloats, &lanes_.strand[lane]);  // −0 is 0
      hn::StoreU(teleports.at(lane), kFloats, &lanes_.teleports[lane]);
    }
    const auto is_zero = [&](std::size_t operand) {
      return operands_[operand].bank == Bank::Constant && machine_.read(operands_[operand])[0] == 0;
    };
    lanes_.measured = values_.measures() || !is_zero(RibbonAt::kRepeat) ||
                      !is_zero(RibbonAt::kEvery) || !is_zero(RibbonAt::kTaper) ||
                      !is_zero(RibbonAt::kTaper + 1);
    lanes_.counted = machine_.read(operands_[RibbonAt::kByJoint])[0] != 0;
    if (lanes_.measured && !lanes_.counted) measure_steps();
  }

  HWY_INLINE void measure_steps() {
    auto& [xs, ys, zs] = lanes_.point;
    for (std::size_t lane = 0; lane < machine_.count; lane += kLanes) {
      const Float3 point = middle(lane);
      hn::StoreU(point.x, kFloats, &xs[lane]);
      hn::StoreU(point.y, kFloats, &ys[lane]);
      hn::StoreU(point.z, kFloats, &zs[lane]);
    }
    const auto step = [](const float* from) HWY_ATTR {
      return hn::LoadU(kFloats, from + 1) - hn::LoadU(kFloats, from);
    };
    for (std::size_t lane = 0; lane < machine_.count; lane += kLanes) {
      hn::StoreU(length({step(&xs[lane]), step(&ys[lane]), step(&zs[lane])}), kFloats,
                 &lanes_.step[lane + 1]);
    }
  }

  void place(const Member& member, Shown& shown) {
    const Strands::Placed placed = strands_.place(
        member.first, member.count, static_cast<std::uint32_t>(strips_.waiting) + ready_);
    ready_ += placed.ready;
    shown.segments += placed.links * strips_.pieces;
  }

  // The next three give the lanes their places. The first two return whether they have.
  bool take_page() {
    if (!std::exchange(strips_.in_passes, true)) strands_.begin();
    if (strands_.surveys()) {
      strands_.survey(0, machine_.count);
      return false;
    }
    place(machine_.binding.members[0], *machine_.drawing.shown);
    return true;
  }

  bool take_members() {
    static_assert(kMaxPageLanes + kRowAlign <= Strands::kMost, "one pass must place them all");
    Shown* shown = machine_.drawing.shown;
    for (const Member& member : machine_.binding.members) {
      strands_.begin();
      strands_.survey(member.first, member.count);
      strands_.next_pass();
      place(member, *shown++);
    }
    return true;
  }

  // A lone member's strip goes on from page to page.
  void place_runs() {
    const Lanes strands = machine_.read(operands_[RibbonAt::kStrand]);
    const Lanes shares = machine_.read(operands_[RibbonAt::kAlong]);
    Shown* shown = machine_.drawing.shown;
    for (const Member& member : machine_.binding.members) {
      for (std::size_t lane = member.first; lane < member.first + member.count; ++lane) {
        const bool goes_on = strips_.begun && strands[lane] == strips_.strand;
        lanes_.place[lane] = static_cast<std::int32_t>(strips_.waiting + ready_++);
        lanes_.starts[lane] = goes_on ? 0 : 1;
        lanes_.along[lane] = shares[lane];
        lanes_.length[lane] = 1;
        shown->segments += goes_on ? strips_.pieces : 0;
        strips_.begun = true;
        strips_.strand = strands[lane];
      }
      ++shown;
      strips_.begun = machine_.alone();
    }
  }

  [[nodiscard]] HWY_INLINE Joints joints_at(std::size_t lane) const {
    const Float scale = placer_.scale(lane);
    const Float along = hn::LoadU(kFloats, &lanes_.along[lane]);
    const Float share = share_of(along, hn::LoadU(kFloats, &lanes_.length[lane]));
    const Float from_middle = share + share - one();
    const Float kept =
        one() - from_middle * select(from_middle < zero(), zero() - head_tapers_.at(lane),
                                     tail_tapers_.at(lane));
    return {placer_.place(lane, middle(lane)),
            half_width(style_.widths.at(lane) * kept, scale),
            texture_u(style_.repeats.at(lane), style_.scrolls.at(lane), share, everies_.at(lane),
                      along),
            one(),
            paints_.at(lane),
            hn::LoadU(kFloats, &lanes_.starts[lane]),
            guide(lane, scale),
            one(),
            zero()};
  }

  HWY_INLINE void put_lanes() {
    std::fill_n(&lanes_.place[machine_.count], kLanes, StrandLanes::kNoPlace);
    for (std::size_t first = 0; first < machine_.count; first += kLanes) {
      const std::int32_t* const places = &lanes_.place[first];
      const Int all = hn::LoadU(kInts, places);
      const Mask placed = hn::RebindMask(kFloats, all > hn::Set(kInts, StrandLanes::kNoPlace));
      if (hn::AllFalse(kFloats, placed)) continue;
      const Joints joints = joints_at(first);
      const bool in_a_row = *places >= 0 && hn::AllTrue(kInts, all == hn::Iota(kInts, *places));
      if (in_a_row) put_joints(strips_, static_cast<std::size_t>(*places), joints);
      if (in_a_row && values_.count() == 0) continue;
      for_each_lane(placed, [&](std::size_t lane) HWY_ATTR {
        const auto place = static_cast<std::size_t>(places[lane]);
        if (!in_a_row) put_joint(strips_, place, joints, lane);
        put_values(strips_, place, values_, first + lane, lanes_.along[first + lane]);
      });
    }
  }

  StripStyle style_;
  Reader<Float3> normals_, froms_, tos_;  // the last two are from the particle
  Reader<Float> everies_, head_tapers_, tail_tapers_;
  PaintWordReader paints_;
  Reader<Float3> positions_;
  Placer placer_;
  JointValues values_;
  Machine& machine_;
  const Operand* operands_;
  const DrawTarget& target_;
  StripWriter& strips_;
  Strands& strands_;
  StrandLanes& lanes_;
  RibbonForm form_;
  std::uint32_t ready_ = 0;  // joints that are about to wait
};

void ribbon(Machine& machine, const Instruction& instruction) {
  Ribbons(machine, instruction).draw();
}

void add_kernels(KernelTable& table) {
  enter<Op::Ribbon>(
      table, ribbon,
      "width repeat scroll strand normal:3 from:3 to:3 smooth repeatEvery taper:2 byJoint "
      "look variant "
      "tile:3 lit color:4 position:3 along teleports form values");
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_ribbon_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
