// A look's pixel program, as `mote disasm` shows it.
#pragma once

#include <string>

#include "vm/src/program/look.hpp"

namespace mote::compiler {

// Whole lines; none if it has no program.
std::string list_pixel_program(const vm::Look& look);

}  // namespace mote::compiler
