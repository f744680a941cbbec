// Checks a value's types and turns it into instructions.
#pragma once

#include <string>

#include "compiler/src/lower/values/lowering.hpp"

namespace mote::compiler {

// `identity` names its random draws. `wanted` is the width that a range of single numbers takes;
// the result is not converted to it. Throws SourceError.
Typed lower_value(Environment& environment, const Text& text, const Scope& scope,
                  const std::string& identity, std::size_t wanted);

}  // namespace mote::compiler
