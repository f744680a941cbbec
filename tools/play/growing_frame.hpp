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
  [[nodiscard]] std::vector<Record> records(const HeaderBlock& block) const {
    const std::vector<Line>& memory = block.kind == RecordKind::Strip ? indices_ : vertices_;
    std::vector<Record> all(block.count);
    for (std::size_t index = 0; index < all.size(); ++index)
      all[index] = at<Record>(memory, block.offset + index * block.record_stride(), 1)[0];
    return all;
  }
  [[nodiscard]] const StripVertex& strip_vertex(const HeaderBlock& block,
                                                std::uint32_t index) const {
    return at<StripVertex>(vertices_, index * block.vertex_stride(), 1)[0];
  }
  // Those that follow the block's record of this index, or if it is of strips, that vertex.
  [[nodiscard]] std::span<const float> values(const HeaderBlock& block, std::size_t index) const {
    const std::size_t end = block.kind == RecordKind::Strip
                                ? (index + 1) * block.vertex_stride()
                                : block.offset + (index + 1) * block.record_stride();
    return at<float>(vertices_, end - sizeof(float) * block.values, block.values);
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
