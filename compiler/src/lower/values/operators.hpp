// The expression language's operators.
#pragma once

#include <vector>

#include "compiler/src/lower/values/builder.hpp"
#include "compiler/src/lower/values/typed.hpp"
#include "compiler/src/syntax/parser.hpp"

namespace mote::compiler {

// A Unary, Binary or Conditional whose operands have been lowered. Throws SourceError.
Typed lower_operator(Builder& builder, const Expr& expr, const std::vector<Typed>& operands);

// Brings numbers and vectors to one width, and returns it. A vec3 beside a vec4 is an opaque
// colour. Single numbers alone are widened to `least`. Throws SourceError.
std::size_t unify(std::vector<Typed>& values, Location location, std::size_t least = 1);

// The width of vectors that must all have the same one, where single numbers may stand among them.
// Throws SourceError.
std::size_t common_width(const std::vector<Typed>& values, Location location);

}  // namespace mote::compiler
