// A frame that shows nothing, but has every kind of draw call that an effect can make.
#pragma once

#include "runtime/src/frame/writer.hpp"

namespace mote {

// What does not fit is left out.
void build_blank_frame(const Effect& effect, FrameWriter& writer, bool casters_only);

}  // namespace mote
