// The range that a value can take, and how each op changes ranges.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

struct Interval {
  float low = 0;
  float high = 0;
  std::string culprit = {};  // if an end is infinite, the unbounded value that made it so

  [[nodiscard]] bool finite() const { return std::isfinite(low) && std::isfinite(high); }
  [[nodiscard]] bool within(float least, float most) const { return low >= least && high <= most; }
};

Interval hull(const Interval& a, const Interval& b);

// The ranges of an instruction's outputs. Those that cannot be known, such as positions, are within
// ±`unknown`. The rounding of the last bit is not accounted for.
std::vector<Interval> output_ranges(const Module& module, const Instruction& instruction,
                                    const std::vector<Interval>& inputs, float unknown);

}  // namespace mote::compiler
