// What `mote check` needs beyond `compile`.
#pragma once

#include "mote/compiler.hpp"

namespace mote::compiler {

// As `compile`, but a Library is no error. It gives no bytecode, and only its elements, attributes,
// keywords and syntax are checked, since its names may be those of whatever includes it.
Compilation check(std::string_view source, const std::filesystem::path& path,
                  const CompileOptions& options);

}  // namespace mote::compiler
