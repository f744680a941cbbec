// A frame in ordinary memory, which grows until everything fits.
#pragma once

#include <memory>
#include <vector>

#include "mote/world.hpp"

namespace mote::tools {

// A short file can ask for terabytes of vertices, so growth has a limit. What is beyond it is:
enum class Excess : std::uint8_t {
  Refused,  // for a picture or a measurement, which must be whole
  LeftOut,  // for the viewer, which must go on. Its limit is lower.
};

FrameSettings frame_settings(Excess excess);
// Throws BadInput if the frame has left out an excess that is refused.
void check_excess(const FrameReport& report, Excess excess);

class GrowingFrame {
 public:
  explicit GrowingFrame(Excess excess = Excess::Refused)
      : excess_(excess), frame_(std::make_unique<Frame>(frame_settings(excess))) {}

  // Throws BadInput.
  void build(World& world, const Camera& camera, const BuildOptions& options = {});

  [[nodiscard]] const Frame& frame() const { return *frame_; }

  // All that the block holds. `Record` must suit its kind.
  template <class Record>
  [[nodiscard]] std::span<const Record> records(const HeaderBlock& block) const {
    return at<Record>(block.kind == RecordKind::Strip ? indices_ : vertices_, block.offset,
                      block.count);
  }
  [[nodiscard]] const StripVertex& strip_vertex(std::uint32_t index) const {
    return at<StripVertex>(vertices_, index * sizeof(StripVertex), 1)[0];
  }
  [[nodiscard]] std::span<const MeshVertex> mesh(const HeaderBlock& block) const {
    return at<MeshVertex>(vertices_, block.mesh_offset, block.mesh_vertices);
  }

 private:
  class Host;

  // Mapped GL memory starts on a cache line too.
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  template <class T>
  static std::span<const T> at(const std::vector<Line>& memory, std::size_t offset,
                               std::size_t count) {
    return {reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(memory.data()) + offset),
            count};
  }

  Excess excess_;
  std::unique_ptr<Frame> frame_;
  std::vector<Line> vertices_;
  std::vector<Line> indices_;
};

}  // namespace mote::tools
