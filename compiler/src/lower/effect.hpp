// Lowers a whole document.
#pragma once

#include "compiler/src/ir/ir.hpp"
#include "compiler/src/syntax/document.hpp"

namespace mote::compiler {

// The module is fit for use only if no error is reported.
Module lower_effect(const Document& document, Diagnostics& diagnostics);

// The floats of a constant value that stands in no file, such as one on a command line.
// Throws SourceError or LimitError, with no location.
std::vector<float> constant_value(std::string_view text);

}  // namespace mote::compiler
