#include "tools/play/growing_frame.hpp"

#include "tools/common/failure.hpp"

namespace mote::tools {

bool GrowingFrame::try_build(World& world, const Camera& camera, const BuildOptions& options) {
  const FrameMemory memory = {std::as_writable_bytes(std::span(vertices_)),
                              std::as_writable_bytes(std::span(indices_))};
  world.build(camera, memory, *frame_, options);
  if (!capacity_.grow_to_fit(*frame_)) return true;
  vertices_.resize(capacity_.vertex_bytes / sizeof(Line) + 1);
  indices_.resize(capacity_.index_bytes / sizeof(Line) + 1);
  frame_ = std::make_unique<Frame>(capacity_.lists);
  require(frame_->status());
  return false;
}

void GrowingFrame::build(World& world, const Camera& camera, const BuildOptions& options) {
  for (bool fitted = false; !fitted;) fitted = try_build(world, camera, options);
}

}  // namespace mote::tools
