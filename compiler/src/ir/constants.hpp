// Works out instructions at compile time, with the VM's own kernels.
#pragma once

#include <optional>

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

// The outputs, if the op has no effect and each input is a constant or an immediate.
std::optional<Values> evaluate(const Module& module, Op op, const Values& inputs);

}  // namespace mote::compiler
