// The attributes of an Effect, and of the Effects that it includes, plays and fires.
#pragma once

#include <vector>

#include "compiler/src/lower/values/clock.hpp"
#include "compiler/src/lower/values/lowering.hpp"

namespace mote::compiler {

// A constant attribute that must lie within limits. A fault is reported, and gives `least`.
float limited(Lowering& effect, const Node& node, std::string_view name, float least, float most);

// Sets the module's name, up axis and timing, and each nest's clock. Returns each emitter's. Faults
// are reported.
std::vector<Clock> lower_settings(Lowering& effect);

}  // namespace mote::compiler
