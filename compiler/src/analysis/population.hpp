// The most particles that each emitter can hold.
#pragma once

#include <string>
#include <vector>

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

struct Population {
  double live = 0;     // after any step; may be infinite
  double granted = 0;  // in a step of up to 0.25 s, counting the newborn who die before it ends
  // The same with rooms, where a particle may sleep until all its descendants would have died.
  double granted_in_rooms = 0;
  std::string unbounded_because;
};

// For each emitter of one instance.
std::vector<Population> worst_populations(const Module& module);

// Sets the module's and its emitters' `linger`, and each one's `longest_life`.
void find_lingering(Module& module);

}  // namespace mote::compiler
