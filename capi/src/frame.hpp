// What the calls that build a frame share.
#pragma once

#include "capi/src/conversions.hpp"

namespace mote::c {

// As `build_options_from`, with the layers and the order of what is opaque.
Result<BuildOptions> whole_build_options_from(const mote_build_options* options);

}  // namespace mote::c
