// Curves and gradients.
#pragma once

#include <vector>

#include "compiler/src/lower/values/builder.hpp"
#include "compiler/src/lower/values/typed.hpp"
#include "compiler/src/syntax/parser.hpp"

namespace mote::compiler {

// The value at `input` of the curve `expr`, whose keys' values have been lowered to `values`.
// Throws SourceError.
Typed lower_curve(Builder& builder, const Expr& expr, std::vector<Typed> values, Value input,
                  vm::Interpolation interpolation);

}  // namespace mote::compiler
