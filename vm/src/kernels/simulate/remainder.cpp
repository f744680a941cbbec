// Remainder, which keeps what repeats with `id` or `age` exact however far those have counted.

#include <cmath>

#include "vm/src/kernels/simd/checked.hpp"

namespace mote::vm {
namespace {

float remainder_of(float rate, float period, float count, float low) {
  constexpr float kPreciseBelow = 1024;
  const float product = rate * count;
  const double size = std::abs(period);
  if (!(std::abs(product) >= kPreciseBelow && size > 0 && std::isfinite(size))) return product;
  const auto wrapped = [&](double value) { return value - floor_of(value / size) * size; };
  // A double holds the product of two floats exactly.
  return static_cast<float>(wrapped(wrapped(double{rate} * count) + double{rate} * low));
}

void take_remainders(Machine& machine, const Instruction& instruction) {
  const Lanes rates = machine.read(instruction.operands[0]);
  const Lanes periods = machine.read(instruction.operands[1]);
  const Lanes counts = machine.read(instruction.operands[2]);
  const Lanes lows = machine.read(instruction.operands[3]);
  const float first = remainder_of(rates[0], periods[0], counts[0], lows[0]);
  if (!rates.varies && !periods.varies && !counts.varies && !lows.varies)
    return machine.write_shared(*instruction.outputs(), first);
  // The result may share its row with an input, whose first float may serve every lane.
  float* const results = machine.write_row(*instruction.outputs());
  for (std::uint32_t lane = 1; lane < machine.count; ++lane)
    results[lane] = remainder_of(rates[lane], periods[lane], counts[lane], lows[lane]);
  results[0] = first;
}

}  // namespace

void add_remainder_kernel(KernelTable& table) {
  enter<Op::Remainder>(table, take_remainders, "rate period count low -> result");
}

}  // namespace mote::vm
