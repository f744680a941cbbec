// Ribbon: a strip through where each instance's particles are.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/draw/ribbons.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/draw/strips-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// Where its operands are.
struct RibbonAt {
  static constexpr std::size_t kStrand = StripStyle::kOperands, kPaint = kStrand + 1,
                               kPosition = kPaint + kPaintOperands, kAlong = kPosition + 3;
};

// A lone member's strip goes on from page to page, until `finish_strips`.
void ribbon(Machine& machine, const Instruction& instruction) {
  const DrawTarget& target = *machine.drawing.target;
  StripWriter& strips = *target.strips;
  const Operand* operands = instruction.operands;
  const Lanes strands = machine.read(operands[RibbonAt::kStrand]);
  std::array<float, kMaxPageLanes + kRowAlign> starts;
  Shown* shown = machine.drawing.shown;
  for (const Member& member : machine.binding.members) {
    std::uint32_t segments = 0;
    for (std::size_t lane = member.first; lane < member.first + member.count; ++lane) {
      const bool goes_on = strips.begun && strands[lane] == strips.strand;
      starts[lane] = goes_on ? 0 : 1;
      segments += goes_on ? 1 : 0;
      strips.begun = true;
      strips.strand = strands[lane];
    }
    shown++->segments += segments;
    strips.begun = machine.alone();
  }
  std::fill_n(&starts[machine.count], kRowAlign, 1.0F);

  const StripStyle style(machine, operands);
  const PaintWordReader paints(machine, operands + RibbonAt::kPaint);
  const Reader<Float3> positions(machine, operands + RibbonAt::kPosition);
  const Reader<Float> along(machine, operands + RibbonAt::kAlong);
  const Placer placer(machine);
  for (std::size_t lane = 0; lane < machine.count; lane += kLanes) {
    add_joints(target,
               {placer.place(lane, positions.at(lane)),
                half_width(style.widths.at(lane), placer.scale(lane)),
                texture_u(style.repeats.at(lane), style.scrolls.at(lane), along.at(lane)), one(),
                paints.at(lane), hn::LoadU(kFloats, &starts[lane]), zero3(), one(), zero()},
               machine.count - lane);
  }
}

void finish_strips(const DrawTarget& target) { write_joints(target, true); }

void add_kernels(KernelTable& table) {
  enter<Op::Ribbon>(
      table, ribbon,
      "width repeat scroll strand look variant tile:3 lit color:4 position:3 along values");
  table.finish_strips = finish_strips;
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_ribbon_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
