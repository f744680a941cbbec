// Turns a place in a file into the line and column that a person reads.
#pragma once

#include <string>

#include "compiler/src/input/source.hpp"
#include "mote/compiler.hpp"

namespace mote::compiler {

// `location` must have a file.
Diagnostic located(Severity severity, Location location, std::string message);

}  // namespace mote::compiler
