// Fills a Frame: reserves a range of vertex memory for each emitter, runs its draw stream into the
// range, and links a header block for it.
#pragma once

#include <cstddef>
#include <span>

#include "runtime/src/world_state.hpp"

namespace mote {

class FrameBuilder {
 public:
  // Empties `frame`.
  FrameBuilder(Frame& frame, const Camera& camera, std::span<std::byte> vertices);

  void add_world(WorldState& world);

 private:
  void add_segment(WorldState& world, const EmitterPlan& plan, const Segment& segment);
  HeaderBlock* block_for(const EmitterPlan& plan);

  Frame& frame_;
  std::span<std::byte> vertices_;
};

}  // namespace mote
