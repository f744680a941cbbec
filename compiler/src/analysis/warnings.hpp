// Warnings for effects that compile but cannot be what their author meant.
#pragma once

#include "compiler/src/ir/ir.hpp"
#include "compiler/src/syntax/document.hpp"

namespace mote::compiler {

// Emitters that never give birth, whose particles never die, or that can never be seen.
void warn_of_traps(const Document& document, const Module& module, Diagnostics& diagnostics);

}  // namespace mote::compiler
