// The memory from one `map`, until its frame is handed to GL.
#pragma once

#include "render_gl/src/draw/ring.hpp"
#include "render_gl/src/gl/packed_images.hpp"

namespace mote::gl {

// A frame may be built on a thread that has no GL. So one that outgrows a buffer is written to
// ordinary memory, and copied to a larger buffer when it is handed over.
class Mapping final : public FrameHost {
 public:
  Mapping(Ring& ring, PackedImages& images, const GlSettings& settings);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() = default;

  // Takes the ring's next slot. No earlier frame can be drawn after this.
  Result<FrameMemory> open();
  // Fails unless the slot holds this frame.
  [[nodiscard]] Status check(const Frame& frame) const;
  [[nodiscard]] bool is_open() const { return open_; }
  // Hands GL the frame that the slot holds. If that fails, it holds none.
  Status close(const FrameReport& report);

  bool begin(const Frame& frame, const FrameMemory& memory) override;
  std::span<std::byte> more_vertices(std::uint64_t bytes) override {
    return spill(vertices_, bytes);
  }
  std::span<std::byte> more_indices(std::uint64_t bytes) override { return spill(indices_, bytes); }
  void offer(const TextureInfo& texture) override { images_.offer(texture); }

 private:
  struct Part {
    StreamBuffer Slot::*buffer;
    std::size_t most;                      // bytes that it may grow to
    std::unique_ptr<std::byte[]> spilled;  // NOLINT(modernize-avoid-c-arrays): it is left untouched
    std::size_t spilled_bytes = 0;
  };

  std::span<std::byte> spill(Part& part, std::uint64_t bytes);
  Status hand_over(Part& part, std::size_t written);

  Ring& ring_;
  PackedImages& images_;
  Part vertices_;
  Part indices_;
  bool open_ = false;
  const Frame* frame_ = nullptr;  // that the slot holds; it may have gone since
};

}  // namespace mote::gl
