#include "vm/src/fusion.hpp"

#include <algorithm>

namespace mote::vm {
namespace {

bool is(const Instruction& instruction, Op op) {
  return instruction.op == op && instruction.input_count == input_count(op_info(op));
}

// In place, so that what the kills read afterwards is just what Integrate has computed.
bool integrates_and_kills(const Instruction& integrate, const Instruction& check,
                          const Instruction& kill) {
  if (!is(integrate, Op::Integrate) || !is(kill, Op::KillAge)) return false;
  if (check.op != Op::KillNonFinite || check.input_count != 6) return false;
  const std::span<const Operand> motion(integrate.outputs(), 7);
  return std::ranges::equal(motion, std::span(integrate.operands + 5, 7)) &&
         std::ranges::equal(motion.first(6), std::span(check.operands, 6)) &&
         kill.operands[1] == motion[6] && std::ranges::count(motion, kill.operands[0]) == 0;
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

}  // namespace

void mark_fusions(std::span<Instruction> stream) {
  for (; stream.size() >= kFusionLength; stream = stream.subspan(1)) {
    if (integrates_and_kills(stream[0], stream[1], stream[2]))
      stream[0].starts = Fusion::IntegrateAndKill;
    if (scales_by_life(stream[0], stream[1], stream[2])) stream[0].starts = Fusion::ScaleByLife;
  }
}

}  // namespace mote::vm
