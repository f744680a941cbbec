// Each op's share of the time, for `mote bench`.
#pragma once

#include <functional>

#include "tools/simulation.hpp"

namespace mote::tools {

struct OpShare {
  std::string emitter;  // empty for all that is no op
  std::string stream;
  std::string ops;                // several, if one kernel runs them
  std::vector<SourceLine> lines;  // none for a compiled file
  double share = 0;
};

// Runs `frames` with the profiler on. The simulation must have one thread. The greatest comes
// first.
std::vector<OpShare> measure_op_shares(Simulation& simulation, const std::function<void()>& frames);

}  // namespace mote::tools
