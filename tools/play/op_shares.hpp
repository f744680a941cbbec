// Each op's share of the time, for `mote bench`.
#pragma once

#include <functional>

#include "tools/play/simulation.hpp"

namespace mote::tools {

struct OpCost {
  std::string emitter;  // empty for all that is no op
  std::string stream;
  std::string ops;                // several, if one kernel runs them
  std::vector<SourceLine> lines;  // none for a compiled file
  double cost = 0;
};

// Runs `frames` with the profiler on. The simulation must have one thread. Costs are clock ticks.
std::vector<OpCost> time_ops(Simulation& simulation, const std::function<void()>& frames);

// Costs that add up to 1, the greatest first, from two timings of the same frames. Each op has the
// lesser of its times, since one pause of the process can outweigh all of a small effect.
std::vector<OpCost> op_shares(std::vector<OpCost> first, const std::vector<OpCost>& second);

}  // namespace mote::tools
