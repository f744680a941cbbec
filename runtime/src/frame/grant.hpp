// Shares a frame's vertex and index memory among its items, before any is written.
#pragma once

#include "runtime/src/frame/groups.hpp"
#include "runtime/src/frame/writer.hpp"

namespace mote {

struct Grant {
  std::span<std::byte> strip_vertices;  // they come first, where indices can count them
  ScratchNeed scratch;
  SpareMemory spare;
};

// Cuts the farthest items short if it must, and writes the meshes. Afterwards every write fits.
Grant grant_memory(const Workers& workers, FrameWriter& writer, std::span<DrawItem> items);

}  // namespace mote
