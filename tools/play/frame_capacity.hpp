// How large a frame's memory and lists are, and how they grow to hold what an effect draws.
#pragma once

#include "mote/frame.hpp"

namespace mote::tools {

// A short file can ask for terabytes of vertices, so growth has a limit. What is beyond it is:
enum class Excess : std::uint8_t {
  Refused,  // for a picture or a measurement, which must be whole
  LeftOut,  // for the viewer, which must go on. Its limit is lower.
};

struct FrameCapacity {
  // Raises whatever `built` was short of, with some to spare. False if it raised nothing, so that
  // building again would give no more. Throws BadInput for an excess that is refused.
  bool grow_to_fit(const Frame& built);

  Excess excess = Excess::Refused;
  std::size_t vertex_bytes = 0;
  std::size_t index_bytes = 0;
  FrameSettings lists;
};

}  // namespace mote::tools
