// The ops that write vertex data.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/draw.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/interleave-inl.hpp"
#include "vm/src/kernels/kernel-inl.hpp"
#include "vm/src/kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// Adding 2^23 leaves the rounded value in the low bits. A plain billboard's colour needs no clamp.
HWY_INLINE Bits to_byte(Float value) { return to_bits(value * splat(255) + splat(0x1p23F)); }

HWY_INLINE Float pack_bytes(const Float4& color) {
  return from_bits((to_byte(color.r) & splat_bits(0xFF)) | hn::ShiftLeft<8>(to_byte(color.g)) |
                   hn::ShiftLeft<16>(to_byte(color.b)) | hn::ShiftLeft<24>(to_byte(color.a)));
}

// An IEEE half float from 0 to `most`. Values that would be denormal are 0.
HWY_INLINE Bits to_half(Float value, float most) {
  const Float held = clamp(value, 0, most);
  const Bits half = hn::ShiftRight<13>(to_bits(held) + splat_bits(0x1000)) - splat_bits(112 << 10);
  return hn::IfThenElseZero(hn::RebindMask(kBits, held >= splat(0x1p-14F)), half);
}

struct Halves {
  Float red_green, blue_alpha;
};
HWY_INLINE Halves pack_halves(const Float4& color) {
  constexpr float kLargest = 65504;
  return {from_bits(to_half(color.r, kLargest) | hn::ShiftLeft<16>(to_half(color.g, kLargest))),
          from_bits(to_half(color.b, kLargest) | hn::ShiftLeft<16>(to_half(color.a, 1)))};
}

HWY_INLINE Float3 camera_offset(const DrawTarget& target) {
  return {splat(static_cast<float>(target.offset[0])), splat(static_cast<float>(target.offset[1])),
          splat(static_cast<float>(target.offset[2]))};
}

// Within half a turn, where a GPU's sine is accurate.
HWY_INLINE Float wrapped_radians(Float degrees) {
  const Float turns = degrees * splat(1.0F / 360);
  return clamp(turns - round(turns), -0.5F, 0.5F) * splat(2 * kPi);
}

template <RecordKind Kind, class Positions, class Colors>
HWY_INLINE void write_billboards(Machine& machine, const Operand* operands,
                                 const Positions& positions, const Colors& colors) {
  constexpr std::size_t kBytes = record_bytes(Kind);
  const DrawTarget& target = *machine.target;
  const std::size_t count = machine.count;
  std::byte* records = target.records->claim(count * kBytes);
  if (records == nullptr) return;
  const Prefetcher<3> next_positions(machine, count);
  const Prefetcher<2> next_ages(machine, count);
  const Reader<Float> sizes(machine, operands + 3);
  const Reader<Float> rotations(machine, operands + 8);
  const Float3 offset = camera_offset(target);
  for (std::size_t lane = 0; lane < count; lane += kLanes, records += kLanes * kBytes) {
    next_positions.at(lane);
    next_ages.at(lane);
    const Float3 position = positions.at(lane) + offset;
    const Float size = max(sizes.at(lane), zero());
    const Float4 color = colors.at(lane);
    if constexpr (Kind == RecordKind::Billboard) {
      Interleaver<kBytes / 4>::store(records, count - lane, position.x, position.y, position.z,
                                     size, pack_bytes(color));
    } else {
      const Halves halves = pack_halves(color);
      Interleaver<kBytes / 4>::store(records, count - lane, position.x, position.y, position.z,
                                     size, halves.red_green, halves.blue_alpha,
                                     wrapped_radians(rotations.at(lane)));
    }
  }
}

void billboard(Machine& machine, const Instruction& instruction) {
  if (machine.target->records == nullptr) return;
  const Operand* particle = instruction.operands + 3;
  const Reader<Float3> positions(machine, particle);
  const Reader<Float4> colors(machine, particle + 4);
  if (machine.target->kind != RecordKind::Billboard) {
    write_billboards<RecordKind::FullBillboard>(machine, particle, positions, colors);
  } else if (positions.all_vary() && colors.all_vary()) {
    write_billboards<RecordKind::Billboard>(machine, particle, as_rows(positions), as_rows(colors));
  } else {
    write_billboards<RecordKind::Billboard>(machine, particle, positions, colors);
  }
}

// From a bolt's start to one of its joints. The two ends never stray.
HWY_INLINE Float3 joint(const Float3& span, std::uint32_t index, std::uint32_t pieces, Float jitter,
                        const Dice& bolt) {
  const Float3 on_line = span * splat(static_cast<float>(index) / static_cast<float>(pieces));
  if (index == 0 || index == pieces) return on_line;
  const Dice dice = {derive_key(bolt.key, splat_bits(index)), bolt.salt};
  return on_line + aside(normalize(span), dice.roll(0)) * (jitter * sqrt(dice.roll(1)));
}

// Writes the first piece of every bolt in the page, then the second, and so on.
void beam(Machine& machine, const Instruction& instruction) {
  constexpr std::size_t kBytes = sizeof(BeamRecord);
  const DrawTarget& target = *machine.target;
  const std::size_t count = machine.count;
  const std::uint32_t pieces = target.records_each;
  std::byte* records =
      target.records == nullptr ? nullptr : target.records->claim(count * pieces * kBytes);
  if (records == nullptr) return;
  const Operand* operands = instruction.operands;
  const Reader<Float3> froms(machine, operands + 2);
  const Reader<Float3> tos(machine, operands + 5);
  const Reader<Float> widths(machine, operands + 8);
  const Reader<Float> jitters(machine, operands + 10);
  const Reader<Float> rates(machine, operands + 11);
  const Reader<Dice> dice(machine, operands + 12);
  const Reader<Float> ages(machine, operands + 14);
  const Reader<Float4> colors(machine, operands + 15);
  for (std::uint32_t piece = 0; piece < pieces; ++piece, records += count * kBytes) {
    for (std::size_t lane = 0; lane < count; lane += kLanes) {
      Dice roll = dice.at(lane);
      roll.key = derive_key(roll.key, whole_bits(floor(ages.at(lane) * rates.at(lane))));
      const Float3 start = froms.at(lane) + camera_offset(target);
      const Float3 span = tos.at(lane) - froms.at(lane);
      const Float3 from = start + joint(span, piece, pieces, jitters.at(lane), roll);
      const Float3 to = start + joint(span, piece + 1, pieces, jitters.at(lane), roll);
      const Halves color = pack_halves(colors.at(lane));
      Interleaver<kBytes / 4>::store(records + lane * kBytes, count - lane, from.x, from.y, from.z,
                                     max(widths.at(lane), zero()), color.red_green,
                                     color.blue_alpha, to.x, to.y, to.z);
    }
  }
}

void add_kernels(KernelTable& table) {
  table[Op::Billboard] = billboard;
  table[Op::Beam] = beam;
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_draw_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
