// Decodes the images that `mote compile --pack` puts in an effect.
#pragma once

#include "mote/compiler.hpp"

namespace mote::tools {

// For CompileOptions::pack.
DecodedImage decode_for_packing(const std::filesystem::path& file);

}  // namespace mote::tools
