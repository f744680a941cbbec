#include "tools/play/growing_frame.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tools/common/failure.hpp"

namespace mote::tools {

FrameSettings frame_settings(Excess excess) {
  return {.growth_limit = excess == Excess::Refused ? 1024U << 20 : 256U << 20};
}

void check_excess(const FrameReport& report, Excess excess) {
  if (excess == Excess::LeftOut || report.limits_met == 0) return;
  const std::uint64_t limit = frame_settings(excess).growth_limit;
  const std::uint64_t largest =
      std::max({report.vertex_bytes_needed, report.index_bytes_needed, report.sort_bytes_needed});
  if (largest <= limit) {
    throw BadInput(
        "there is too much to draw: one frame has over 65,536 materials, or memory has run out");
  }
  throw BadInput(fmt::format(
      "there is too much to draw: one frame needs a buffer of {} MiB, and the limit is {} MiB",
      ((largest - 1) >> 20) + 1, limit >> 20));
}

class GrowingFrame::Host final : public FrameHost {
 public:
  explicit Host(GrowingFrame& own) : own_(own) {}

  bool begin(const Frame& /*frame*/, const FrameMemory& /*memory*/) override { return true; }
  std::span<std::byte> more_vertices(std::uint64_t bytes) override {
    return grow(own_.vertices_, bytes);
  }
  std::span<std::byte> more_indices(std::uint64_t bytes) override {
    return grow(own_.indices_, bytes);
  }
  void offer(const TextureInfo& /*texture*/) override {}

 private:
  std::span<std::byte> grow(std::vector<Line>& memory, std::uint64_t bytes) const {
    const std::uint64_t limit = frame_settings(own_.excess_).growth_limit;
    if (bytes <= limit || own_.excess_ == Excess::LeftOut)
      memory.resize(std::min(bytes + bytes / 2 + sizeof(Line), limit) / sizeof(Line));
    return std::as_writable_bytes(std::span(memory));
  }

  GrowingFrame& own_;
};

void GrowingFrame::build(World& world, const Camera& camera, const BuildOptions& options) {
  require(frame_->status());
  Host host(*this);
  const FrameMemory memory = {std::as_writable_bytes(std::span(vertices_)),
                              std::as_writable_bytes(std::span(indices_)), &host};
  check_excess(world.build(camera, memory, *frame_, options), excess_);
}

}  // namespace mote::tools
