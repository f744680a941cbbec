// A frame in ordinary memory, which grows until everything fits.
#pragma once

#include <memory>
#include <vector>

#include "mote/world.hpp"
#include "tools/play/frame_capacity.hpp"

namespace mote::tools {

class GrowingFrame {
 public:
  explicit GrowingFrame(Excess excess = Excess::Refused) : capacity_{excess} {}

  // Builds once with the memory that it has. False if that was too little; it has then grown. Both
  // throw BadInput.
  bool try_build(World& world, const Camera& camera, const BuildOptions& options = {});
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

  FrameCapacity capacity_;
  std::unique_ptr<Frame> frame_ = std::make_unique<Frame>();
  std::vector<Line> vertices_;
  std::vector<Line> indices_;
};

}  // namespace mote::tools
