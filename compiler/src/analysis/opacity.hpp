// Warns of an opacity that is not drawn as it was written.
#pragma once

#include "compiler/src/analysis/ranges.hpp"
#include "compiler/src/syntax/document.hpp"

namespace mote::compiler {

// Of an alpha above 1, and a fade that its blend does not show. For a module that is as it was
// lowered.
void warn_of_opacity(const Document& document, const Module& module, const Ranges& ranges,
                     Diagnostics& diagnostics);

}  // namespace mote::compiler
