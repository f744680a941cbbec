// Fixed rings of write-only memory. Each view fills the next slot while the GPU reads the others,
// and a fence on each slot says when the GPU is done with it.
#pragma once

#include <vector>

#include "render_gl/src/gl/gl_api.hpp"

namespace mote::gl {

class FenceRing {
 public:
  FenceRing(const Api& gl, std::uint32_t slots) : gl_(gl), fences_(slots) {}
  FenceRing(const FenceRing&) = delete;
  FenceRing& operator=(const FenceRing&) = delete;
  ~FenceRing();

  // Moves on if the slot has been drawn from, and waits until the new one is free. False if GL
  // fails.
  bool acquire();
  // After draws that read the slot.
  void fence();
  [[nodiscard]] std::size_t slot() const { return slot_; }
  [[nodiscard]] std::uint64_t waits() const { return waits_; }

 private:
  const Api& gl_;
  std::vector<GLsync> fences_;
  std::size_t slot_ = 0;
  std::uint64_t waits_ = 0;
  bool drawn_from_ = false;
};

// Every call but the accessors may bind it to GL_ARRAY_BUFFER.
class StreamBuffer {
 public:
  StreamBuffer(const Api& gl, std::size_t slot_bytes, std::uint32_t slots, bool persistent);
  StreamBuffer(const StreamBuffer&) = delete;
  StreamBuffer& operator=(const StreamBuffer&) = delete;
  ~StreamBuffer();

  [[nodiscard]] bool ready() const { return ready_; }
  [[nodiscard]] bool persistent() const { return persistent_ != nullptr; }
  [[nodiscard]] GLuint name() const { return buffer_; }
  [[nodiscard]] std::size_t offset(std::size_t slot) const { return slot * slot_stride_; }
  [[nodiscard]] std::span<std::byte> mapped() const { return mapped_; }

  // Maps a slot that the GPU is done with, unless one is mapped already. False if GL refuses.
  bool map(std::size_t slot);
  // Hands the first `written` mapped bytes to GL. False if GL has lost them.
  bool unmap(std::size_t written);

 private:
  const Api& gl_;
  GLuint buffer_ = 0;
  std::size_t slot_bytes_;
  std::size_t slot_stride_;
  std::byte* persistent_ = nullptr;  // the whole ring, if it stays mapped
  std::span<std::byte> mapped_;
  bool ready_ = false;
};

}  // namespace mote::gl
