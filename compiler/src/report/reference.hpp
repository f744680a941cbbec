// The reference page of elements and ops.
#pragma once

#include <string>

namespace mote {

// In Markdown.
std::string op_reference();

}  // namespace mote
