// What makes an empty Emitter draw something.
#pragma once

#include "compiler/src/syntax/document.hpp"

namespace mote::compiler {

// Gives each emitter the Spawn, KillAge and Billboard that it leaves to their defaults.
void add_default_ops(Document& document);

}  // namespace mote::compiler
