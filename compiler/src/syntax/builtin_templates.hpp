// The text of builtin_templates.xml, which the build puts in the compiler.
#pragma once

#include <string_view>

namespace mote::compiler {

extern const std::string_view kBuiltinTemplates;

}  // namespace mote::compiler
