// The ops that tie particles to their instance: its turn, its clock, and a box that wraps around
// it.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/simulate/placement.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/base/space.hpp"
#include "vm/src/kernels/simd/kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

HWY_INLINE Float3 unchanged(const Float3& vector) { return vector; }

// The quaternion `before` seconds earlier is `turn` − `spin` × `before`, of any length.
// A mirror comes before the turn.
template <bool Back>
HWY_INLINE Float3 turned(const Float3& given, const Float3& turn, Float turn_w, const Float3& spin,
                         Float spin_w, Float before) {
  const Mask mirrors = dot(turn, turn) + turn_w * turn_w > splat(kLeastMirroredSquare);
  const auto mirrored = [&](const Float3& own) HWY_ATTR {
    return Float3{select(mirrors, hn::Neg(own.x), own.x), own.y, own.z};
  };
  const Float3 vector = Back ? given : mirrored(given);
  const Float3 axis = turn - spin * before;
  const Float w = turn_w - spin_w * before;
  const Float3 across = cross(axis, vector);
  const Float3 change = (across * (Back ? hn::Neg(w) : w) + cross(axis, across)) *
                        share_of(splat(2), dot(axis, axis) + w * w);
  // A lane that does not turn keeps its bits, whatever the others do.
  const Float3 result = select(dot(axis, axis) == zero(), vector, vector + change);
  return Back ? mirrored(result) : result;
}

// Most instances never turn.
template <bool Back>
void turn(Machine& machine, const Instruction& instruction) {
  const Operand* operands = instruction.operands;
  bool turns = machine.flag(operands[6]) != 0 || *machine.address(operands[6]) < 0;  // or mirrors
  constexpr std::array<std::size_t, 6> kAxisParts = {3, 4, 5, 7, 8, 9};  // of `turn` and `spin`
  for (const std::size_t part : kAxisParts)
    turns |= machine.flag(operands[part]) != 0 || *machine.address(operands[part]) != 0;
  if (turns) {
    kernel<turned<Back>>(machine, instruction);
  } else if (!std::equal(operands, operands + 3, instruction.outputs())) {
    kernel<unchanged>(machine, instruction);
  }
}

HWY_INLINE Float wrap_shift(Float position, Float center, Float size) {
  return hn::IfThenElseZero(size > zero(), size * round((center - position) / size));
}

// Where a particle was goes along with it, so that it is not drawn on its way across the box.
void wrap(Machine& machine, const Instruction& instruction) {
  const Reader<Float3> sizes(machine, instruction.operands);
  const Reader<Float3> centers(machine, instruction.operands + 3);
  const Reader<Float3> positions(machine, instruction.operands + 6);
  const Writer<Float3> writer(machine, instruction.outputs(), true);
  const Rows previous = machine.contact.previous;
  for (std::size_t lane = 0; lane < writer.lanes(); lane += kLanes) {
    const Float3 size = sizes.at(lane);
    const Float3 center = centers.at(lane);
    const Float3 position = positions.at(lane);
    const Float3 shift = {wrap_shift(position.x, center.x, size.x),
                          wrap_shift(position.y, center.y, size.y),
                          wrap_shift(position.z, center.z, size.z)};
    writer.store(lane, position + shift);
    for (std::size_t axis = 0; axis < 3 && previous.first != nullptr; ++axis) {
      float* row = previous.row(axis) + lane;
      hn::Store(hn::Load(kFloats, row) + reinterpret_cast<const Float*>(&shift)[axis], kFloats,
                row);
    }
  }
}

HWY_INLINE Float earlier(Float time, Float before) { return max(time - before, zero()); }

HWY_INLINE Float since(Float time, Float low, Float fired, Float fired_low, Float before) {
  return max((time - fired) + (low - fired_low) - before, zero());
}

// The upper half of the mantissa. Two such halves, or what is left of them, multiply exactly.
HWY_INLINE Float upper_half(Float value) {
  return from_bits(to_bits(value) & splat_bits(0xFFFFF000));
}

HWY_INLINE Float part_turn(Float turns) { return turns - round(turns); }

HWY_INLINE Float cycle(Float rate, Float period, Float time, Float time_low) {
  const Float frequency = share_of(rate, abs(period));
  const Float high = upper_half(frequency);
  const Float low = frequency - high;
  const Float coarse = upper_half(time);
  const Float fine = time - coarse;
  const Float small = (part_turn(high * fine) + part_turn(low * coarse)) +
                      (part_turn(low * fine) + frequency * time_low);
  return part_turn(part_turn(high * coarse) + small) * abs(period);
}

void add_kernels(KernelTable& table) {
  enter<Op::Turn>(table, turn<false>, "vector:3 turn:4 spin:4 before -> result:3");
  enter<Op::TurnBack>(table, turn<true>, "vector:3 turn:4 spin:4 before -> result:3");
  enter<Op::Wrap>(table, wrap, "size:3 center:3 position:3 -> position:3");
  lift<Op::Earlier, earlier>(table);
  lift<Op::Since, since>(table);
  lift<Op::Cycle, cycle>(table);
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_placement_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
