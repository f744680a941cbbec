// Reads the files of an effect's textures, to tell them from others of the same name, or to pack
// them.
#pragma once

#include <map>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/ir/ir.hpp"
#include "mote/compiler.hpp"

namespace mote::compiler {

struct ImageIr {
  std::filesystem::path file;
  std::uint32_t digest = 0;  // as in vm::Image
  DecodedImage packed;       // empty unless it is
};

// By the textures' names. One whose file cannot be read has none.
using Images = std::map<std::string, ImageIr>;

// Reports an error for each that is to be packed and cannot be. Throws LimitError.
Images read_images(const Module& module, const CompileOptions& options, Diagnostics& diagnostics);

}  // namespace mote::compiler
