// Remainder and Epochs, which keep what repeats with `id` or `age` exact however far those have
// counted.

#include <algorithm>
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

// It changes the age where it is, so that Integrate still works in place.
void count_epochs(Machine& machine, const Instruction& instruction) {
  const float length = machine.read(instruction.operands[0])[0];
  const Lanes before = machine.read(instruction.operands[1]);
  const float first = before[0];
  const std::uint32_t count = machine.count;
  const bool is_stored = instruction.operands[2].bank == Bank::Channel;
  if (!is_stored && !before.varies) return machine.write_shared(*instruction.outputs(), first);
  float* const epochs = machine.write_row(*instruction.outputs());
  if (!before.varies) {
    std::fill_n(epochs, pad_row(count), first);
  } else if (epochs != before.data) {
    std::copy_n(before.data, pad_row(count), epochs);
  }
  if (!is_stored) return;
  float* const ages = machine.channels().row(instruction.operands[2].index);
  std::uint32_t old = 0;
  for (std::uint32_t lane = 0; lane < count; ++lane) old += ages[lane] >= 2 * length ? 1 : 0;
  for (std::uint32_t lane = 0; old != 0 && lane < count; ++lane) {
    if (!(ages[lane] >= 2 * length)) continue;
    const double carried = floor_of(double{ages[lane]} / length) - 1;
    ages[lane] = static_cast<float>(ages[lane] - carried * length);
    epochs[lane] += static_cast<float>(carried);
  }
}

}  // namespace

void add_remainder_kernel(KernelTable& table) {
  enter<Op::Remainder>(table, take_remainders, "rate period count low -> result");
  enter<Op::Epochs>(table, count_epochs, "length epochs age -> result");
}

}  // namespace mote::vm
