#include "tools/growing_frame.hpp"

#include "tools/failure.hpp"

namespace mote::tools {

bool GrowingFrame::try_build(World& world, const Camera& camera, const BuildOptions& options) {
  const FrameMemory memory = {std::as_writable_bytes(std::span(vertices_)),
                              std::as_writable_bytes(std::span(indices_))};
  const FrameReport report = world.build(camera, memory, *frame_, options);
  if (report.skipped == 0 && report.unsorted == 0 &&
      report.sort_bytes_needed <= settings_.sort_bytes)
    return true;

  const auto ample = [](std::size_t have, std::uint64_t needed) {
    return needed > have ? static_cast<std::size_t>(needed + needed / 4) : have;
  };
  vertices_.resize(ample(vertices_.size(), report.vertex_bytes_needed / sizeof(Line) + 1));
  indices_.resize(ample(indices_.size(), report.index_bytes_needed / sizeof(Line) + 1));
  settings_.sort_bytes = ample(settings_.sort_bytes, report.sort_bytes_needed);
  settings_.max_layers = ample(settings_.max_layers, report.layers_needed);
  settings_.max_blocks = ample(settings_.max_blocks, 2 * report.blocks);
  settings_.max_materials = ample(settings_.max_materials, 4 * frame_->materials().size());
  frame_ = std::make_unique<Frame>(settings_);
  return false;
}

GrowingFrame& GrowingFrame::build(World& world, const Camera& camera, const BuildOptions& options) {
  constexpr int kMostTries = 24;
  for (int tries = 0; tries < kMostTries; ++tries) {
    if (try_build(world, camera, options)) return *this;
  }
  throw BadInput("there is too much to draw in this machine's memory");
}

}  // namespace mote::tools
