// Checks a decoded program once, so that the kernels need no checks.
#pragma once

#include "mote/result.hpp"
#include "vm/src/program/program.hpp"

namespace mote::vm {

// A curve's keys; they must pass before its table is built.
Status verify_curve(const Curve& curve);

// Everything else: limits, operand counts and ranges, that nothing is read before it is written,
// and that no per-particle value is written to a uniform.
Status verify(const Program& program);

}  // namespace mote::vm
