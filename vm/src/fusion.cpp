#include "vm/src/fusion.hpp"

#include <algorithm>
#include <utility>

namespace mote::vm {
namespace {

bool is(const Instruction& instruction, Op op) {
  return instruction.op == op && instruction.input_count == input_count(op_info(op));
}

// `motion` is position, velocity and age. In place, so that the kills read just what was computed.
bool kills_moved(std::span<const Operand> motion, const Instruction& integrate,
                 const Instruction& check, const Instruction& kill) {
  if (!is(kill, Op::KillAge) || check.op != Op::KillNonFinite || check.input_count != 6)
    return false;
  return std::ranges::equal(motion, std::span(integrate.operands + 5, 7)) &&
         std::ranges::equal(motion.first(6), std::span(check.operands, 6)) &&
         kill.operands[1] == motion[6] && std::ranges::count(motion, kill.operands[0]) == 0;
}

bool integrates_and_kills(std::span<const Instruction> run) {
  return is(run[0], Op::Integrate) && kills_moved({run[0].outputs(), 7}, run[0], run[1], run[2]);
}

// Integrate's position and velocity go to Collide alone, so they need never be stored.
bool integrates_collides_and_kills(std::span<const Instruction> run) {
  constexpr std::size_t kStart = 4;  // of Collide's operands
  if (run.size() < 4 || !is(run[0], Op::Integrate) || run[1].op != Op::Collide ||
      run[1].input_count < input_count(op_info(Op::Collide)))
    return false;
  const Instruction& collide = run[1];
  const std::span<const Operand> moved(run[0].outputs(), 6);
  std::array<Operand, 7> motion;
  std::copy_n(collide.outputs(), 6, motion.begin());
  motion[6] = run[0].outputs()[6];
  const auto reads_moved = [&](const Operand* first, const Operand* end) {
    return std::find_first_of(first, end, moved.begin(), moved.end()) != end;
  };
  // A later op may read one of those registers only once it has been written anew.
  for (const Operand value : moved) {
    for (const Instruction& later : run.subspan(2)) {
      if (std::count(later.operands, later.outputs(), value) != 0) return false;
      if (std::count(later.outputs(), later.outputs() + output_count(op_info(later.op)), value) !=
          0)
        break;
    }
  }
  return std::ranges::all_of(moved, [](Operand each) { return each.bank == Bank::Register; }) &&
         std::ranges::equal(std::span(motion).first(6), std::span(collide.operands + kStart, 6)) &&
         std::ranges::equal(moved, std::span(collide.operands + kStart + 6, 6)) &&
         !reads_moved(collide.operands, collide.operands + kStart) &&
         !reads_moved(collide.operands + kStart + 12, collide.outputs()) &&
         kills_moved(motion, run[0], run[2], run[3]);
}

bool bounds_result(const Instruction& integrate, const Instruction& bounds) {
  return bounds.op == Op::Bounds && bounds.input_count == 4 &&
         bounds.operands[0].bank == Bank::Constant &&
         std::equal(bounds.operands + 1, bounds.operands + 4, integrate.operands + 5);
}

// The factor is overwritten by the size, so it need never be stored.
bool scales_by_life(const Instruction& fraction, const Instruction& curve,
                    const Instruction& scale) {
  if (!is(fraction, Op::LifeFraction) || !is(curve, Op::Curve) || !is(scale, Op::SizeAge))
    return false;
  const Operand t = *fraction.outputs();
  const Operand factor = *curve.outputs();
  return curve.operands[1] == t && scale.operands[0] == factor && *scale.outputs() == factor &&
         scale.operands[1] != t && scale.operands[1] != factor;
}

// Takes from the front of `rest` a curve of `t` and the op that has it as its factor, and returns
// that op.
const Instruction* take_factor(std::span<const Instruction>& rest, Op curve, Op factor, Operand t) {
  if (rest.size() < 2 || !is(rest[0], curve) || !is(rest[1], factor)) return nullptr;
  const std::span<const Operand> sampled(rest[0].outputs(), output_count(op_info(curve)));
  const std::span<const Operand> stored(rest[1].operands + sampled.size(), rest[1].outputs());
  const auto is_register = [](Operand operand) { return operand.bank == Bank::Register; };
  if (rest[0].operands[1] != t || std::ranges::any_of(stored, is_register) ||
      !std::ranges::equal(sampled, std::span(rest[1].operands, sampled.size()))) {
    return nullptr;
  }
  return &std::exchange(rest, rest.subspan(2))[1];
}

// The same for a size that is written as a product, either way round.
const Instruction* take_product(std::span<const Instruction>& rest, Operand t) {
  if (rest.size() < 2 || !is(rest[0], Op::Curve) || !is(rest[1], Op::Mul) ||
      rest[0].operands[1] != t)
    return nullptr;
  const Operand sampled = *rest[0].outputs();
  const Operand* factors = rest[1].operands;
  const Operand other = factors[factors[0] == sampled ? 1 : 0];
  if (sampled == t || std::count(factors, factors + 2, sampled) != 1 ||
      other.bank == Bank::Register)
    return nullptr;
  return &std::exchange(rest, rest.subspan(2))[1];
}

// The kernel writes no register, so the run must be all that is left of the stream.
bool draws_aged_billboards(std::span<const Instruction> rest) {
  if (!is(rest.front(), Op::LifeFraction) || !is(rest.back(), Op::Billboard)) return false;
  const Operand t = *rest.front().outputs();
  const Operand* paint = rest.back().operands + input_offset(op_info(Op::Billboard), "color");
  const auto in_register = [](Operand operand) { return operand.bank == Bank::Register; };
  rest = rest.subspan(1);

  const Instruction* size = take_factor(rest, Op::Curve, Op::SizeAge, t);
  if (size == nullptr) size = take_product(rest, t);
  const Instruction* color = take_factor(rest, Op::Gradient, Op::ColorAge, t);
  if (color == nullptr && rest.size() == 3 && is(rest[0], Op::Gradient) && rest[0].operands[1] == t)
    color = &std::exchange(rest, rest.subspan(1))[0];
  const Instruction* alpha = color ? nullptr : take_factor(rest, Op::Curve, Op::AlphaAge, t);
  if (rest.size() != 2 || rest[0].op != Op::Observe) return false;
  // The colour's ops must find `t` where it was put.
  if (size != nullptr && (color != nullptr || alpha != nullptr)) {
    const Operand scaled = *size->outputs();
    if (scaled == t || size->operands[0] == t) return false;
  }
  if (size != nullptr ? paint[7] != *size->outputs() : in_register(paint[7])) return false;
  for (std::size_t i = 0; i < 4; ++i) {
    const Instruction* factor = color != nullptr || i < 3 ? color : alpha;
    const bool passed_on = alpha != nullptr && paint[i] == alpha->outputs()[i];
    if (factor != nullptr ? paint[i] != factor->outputs()[i]
                          : in_register(paint[i]) && !passed_on) {
      return false;
    }
  }
  return std::none_of(paint + 4, paint + 7, in_register);
}

}  // namespace

void mark_fusions(std::span<Instruction> stream) {
  for (; stream.size() >= 3; stream = stream.subspan(1)) {
    const auto mark = [&](Fusion run, std::size_t length) {
      stream[0].starts = run;
      stream[0].fused = static_cast<std::uint8_t>(length);
    };
    if (integrates_collides_and_kills(stream)) {
      mark(Fusion::IntegrateCollideAndKill,
           stream.size() > 4 && bounds_result(stream[0], stream[4]) ? 5 : 4);
    }
    if (integrates_and_kills(stream)) {
      mark(Fusion::IntegrateAndKill,
           stream.size() > 3 && bounds_result(stream[0], stream[3]) ? 4 : 3);
    }
    if (scales_by_life(stream[0], stream[1], stream[2])) mark(Fusion::ScaleByLife, 3);
    if (draws_aged_billboards(stream)) mark(Fusion::AgedBillboards, stream.size());
  }
}

}  // namespace mote::vm
