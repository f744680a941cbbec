// Lowers a whole document.
#pragma once

#include "compiler/src/ir/ir.hpp"
#include "compiler/src/syntax/document.hpp"

namespace mote::compiler {

// The module is fit for use only if no error is reported.
Module lower_effect(const Document& document, Diagnostics& diagnostics);

}  // namespace mote::compiler
