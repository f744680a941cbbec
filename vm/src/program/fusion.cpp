#include "vm/src/program/fusion.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace mote::vm {
namespace {

constexpr std::size_t kMovedFloats = 6;   // position and velocity
constexpr std::size_t kMotionFloats = 7;  // and age

using Operands = std::span<const Operand>;

Operands inputs(const Instruction& instruction) {
  return {instruction.operands, instruction.input_count};
}

// From the attribute or field of this name on.
Operands inputs_from(const Instruction& instruction, std::string_view name) {
  return inputs(instruction).subspan(input_offset(op_info(instruction.op), name));
}

Operands outputs(const Instruction& instruction) {
  return {instruction.outputs(), output_count(op_info(instruction.op))};
}

bool has(Operands operands, Operand operand) { return std::ranges::count(operands, operand) != 0; }

bool in_register(Operand operand) { return operand.bank == Bank::Register; }

// `motion` is position, velocity and age. In place, so that the kills read just what was computed.
bool kills_moved(Operands motion, const Instruction& integrate, const Instruction& check,
                 const Instruction& kill) {
  return check.op == Op::KillNonFinite && kill.op == Op::KillAge &&
         std::ranges::equal(motion, inputs_from(integrate, "position")) &&
         std::ranges::equal(motion.first(kMovedFloats), inputs(check)) &&
         kill.operands[1] == motion.back() && !has(motion, kill.operands[0]);
}

// Whether `code` reads `value` before it writes it anew.
bool needs(std::span<const Instruction> code, Operand value) {
  for (const Instruction& instruction : code) {
    if (has(inputs(instruction), value)) return true;
    if (has(outputs(instruction), value)) return false;
  }
  return false;
}

// The instructions up to and including the KillAge, or 0. A MulAdd that shares no value with
// Integrate can as well go first.
std::size_t integrates_and_kills(std::span<const Instruction> run) {
  const bool turns =
      run.size() > 3 && run[1].op == Op::MulAdd && !has(inputs(run[0]), *run[1].outputs()) &&
      std::ranges::none_of(inputs(run[1]),
                           [&](Operand input) { return has(outputs(run[0]), input); });
  const std::size_t check = turns ? 2 : 1;
  std::array<Operand, kMotionFloats> motion;
  std::ranges::copy(outputs(run[0]), motion.begin());
  // With no force the velocity stays as it is, and the new one is thrown away.
  const std::span<Operand> velocity = std::span(motion).subspan(3, 3);
  if (std::ranges::all_of(velocity, [&](Operand part) {
        return in_register(part) && !needs(run.subspan(1), part);
      }))
    std::ranges::copy(inputs_from(run[0], "velocity").first(3), velocity.begin());
  return kills_moved(motion, run[0], run[check], run[check + 1]) ? check + 2 : 0;
}

// Integrate's position and velocity go to Collide alone, so they need never be stored. A stream has
// one Collide, so the rest of it is searched only once.
bool integrates_collides_and_kills(std::span<const Instruction> run) {
  if (run.size() < 4 || run[0].op != Op::Integrate || run[1].op != Op::Collide) return false;
  const Instruction& collide = run[1];
  const Operands moved = outputs(run[0]).first(kMovedFloats);
  std::array<Operand, kMotionFloats> motion;
  std::copy_n(collide.outputs(), kMovedFloats, motion.begin());
  motion.back() = outputs(run[0]).back();
  const auto goes_to_collide_alone = [&](Operand value) {
    return in_register(value) && std::ranges::count(inputs(collide), value) == 1 &&
           !needs(run.subspan(2), value);
  };
  return std::ranges::equal(std::span(motion).first(kMovedFloats),
                            inputs_from(collide, "start").first(kMovedFloats)) &&
         std::ranges::equal(moved, inputs_from(collide, "position").first(kMovedFloats)) &&
         std::ranges::all_of(moved, goes_to_collide_alone) &&
         kills_moved(motion, run[0], run[2], run[3]);
}

// A constant reach, and the position as the only point.
bool bounds_result(const Instruction& integrate, const Instruction& bounds) {
  return bounds.op == Op::Bounds && bounds.operands[0].bank == Bank::Constant &&
         std::ranges::equal(inputs(bounds).subspan(1), inputs_from(integrate, "position").first(3));
}

// The factor is overwritten by the size, so it need never be stored.
bool scales_by_life(const Instruction& fraction, const Instruction& curve,
                    const Instruction& scale) {
  if (fraction.op != Op::LifeFraction || curve.op != Op::Curve || scale.op != Op::SizeAge)
    return false;
  const Operand t = *fraction.outputs();
  const Operand factor = *curve.outputs();
  return curve.operands[1] == t && scale.operands[0] == factor && *scale.outputs() == factor &&
         scale.operands[1] != t && scale.operands[1] != factor;
}

// Takes from the front of `rest` a curve of `t` and the op that has it as its factor, and returns
// that op.
const Instruction* take_factor(std::span<const Instruction>& rest, Op curve, Op factor, Operand t) {
  if (rest.size() < 2 || rest[0].op != curve || rest[1].op != factor) return nullptr;
  const Operands sampled = outputs(rest[0]);
  const Operands stored = inputs(rest[1]).subspan(sampled.size());
  if (rest[0].operands[1] != t || std::ranges::any_of(stored, in_register) ||
      !std::ranges::equal(sampled, inputs(rest[1]).first(sampled.size()))) {
    return nullptr;
  }
  return &std::exchange(rest, rest.subspan(2))[1];
}

// The same for a size that is written as a product, either way round.
const Instruction* take_product(std::span<const Instruction>& rest, Operand t) {
  if (rest.size() < 2 || rest[0].op != Op::Curve || rest[1].op != Op::Mul ||
      rest[0].operands[1] != t)
    return nullptr;
  const Operand sampled = *rest[0].outputs();
  const Operand* factors = rest[1].operands;
  const Operand other = factors[factors[0] == sampled ? 1 : 0];
  if (sampled == t || std::count(factors, factors + 2, sampled) != 1 || in_register(other))
    return nullptr;
  return &std::exchange(rest, rest.subspan(2))[1];
}

// The kernel writes no register, so the run must be all that is left of the stream.
bool draws_aged_billboards(std::span<const Instruction> rest) {
  if (rest.front().op != Op::LifeFraction || rest.back().op != Op::Billboard) return false;
  const Operand t = *rest.front().outputs();
  const Operands drawn_color = inputs_from(rest.back(), "color").first(4);
  const Operands drawn_position = inputs_from(rest.back(), "position").first(3);
  const Operand drawn_size = inputs_from(rest.back(), "size").front();
  rest = rest.subspan(1);

  const Instruction* size = take_factor(rest, Op::Curve, Op::SizeAge, t);
  if (size == nullptr) size = take_product(rest, t);
  const Instruction* color = take_factor(rest, Op::Gradient, Op::ColorAge, t);
  if (color == nullptr && rest.size() == 3 && rest[0].op == Op::Gradient &&
      rest[0].operands[1] == t)
    color = &std::exchange(rest, rest.subspan(1))[0];
  const Instruction* alpha = color ? nullptr : take_factor(rest, Op::Curve, Op::AlphaAge, t);
  if (rest.size() != 2 || rest[0].op != Op::Observe) return false;
  // The colour's ops must find `t` where it was put.
  if (size != nullptr && (color != nullptr || alpha != nullptr)) {
    const Operand scaled = *size->outputs();
    if (scaled == t || size->operands[0] == t) return false;
  }
  if (size != nullptr ? drawn_size != *size->outputs() : in_register(drawn_size)) return false;
  for (std::size_t i = 0; i < 4; ++i) {
    const Instruction* factor = color != nullptr || i < 3 ? color : alpha;
    const bool passed_on = alpha != nullptr && drawn_color[i] == alpha->outputs()[i];
    if (factor != nullptr ? drawn_color[i] != factor->outputs()[i]
                          : in_register(drawn_color[i]) && !passed_on) {
      return false;
    }
  }
  return std::ranges::none_of(drawn_position, in_register);
}

// How many instructions from the first on are a ParentValue that no other of them reads or writes
// over.
std::size_t parent_values(std::span<const Instruction> run) {
  std::size_t length = 0;
  for (; length < std::min(run.size(), kMostParentValues) && run[length].op == Op::ParentValue;
       ++length) {
    const Operands last_and_share = inputs_from(run[length], "last");
    const auto clashes = [&](const Instruction& earlier) {
      return has(last_and_share, *earlier.outputs()) ||
             *earlier.outputs() == *run[length].outputs();
    };
    if (last_and_share[1] != inputs_from(run[0], "share")[0] ||
        std::ranges::any_of(run.first(length), clashes))
      break;
  }
  return length;
}

}  // namespace

void mark_fusions(std::span<Instruction> stream) {
  // A compiled stream has one Integrate. In any other, the rest is searched only for the first.
  bool integrated = false;
  bool after_parent_value = false;
  for (; stream.size() >= 3; stream = stream.subspan(1)) {
    const auto mark = [&](Fusion run, std::size_t length) {
      stream[0].starts = run;
      stream[0].fused = static_cast<std::uint8_t>(length);
    };
    if (integrates_collides_and_kills(stream)) {
      mark(Fusion::IntegrateCollideAndKill,
           stream.size() > 4 && bounds_result(stream[0], stream[4]) ? 5 : 4);
    }
    const bool first_integrate = stream[0].op == Op::Integrate && !std::exchange(integrated, true);
    if (const std::size_t length = first_integrate ? integrates_and_kills(stream) : 0;
        length != 0) {
      const bool measures = stream.size() > length && bounds_result(stream[0], stream[length]);
      mark(Fusion::IntegrateAndKill, length + (measures ? 1 : 0));
    }
    if (const std::size_t length = after_parent_value ? 0 : parent_values(stream); length != 0)
      mark(Fusion::ParentValues, length);
    after_parent_value = stream[0].op == Op::ParentValue;
    if (scales_by_life(stream[0], stream[1], stream[2])) mark(Fusion::ScaleByLife, 3);
    if (draws_aged_billboards(stream)) mark(Fusion::AgedBillboards, stream.size());
  }
}

}  // namespace mote::vm
