// A fixed ring of write-only vertex memory. Each view fills the next slot while the GPU reads the
// others, and a fence on each slot says when the GPU is done with it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "render_gl/src/gl_api.hpp"

namespace mote::gl {

// Every call leaves the buffer bound to GL_ARRAY_BUFFER.
class StreamBuffer {
 public:
  StreamBuffer(const Api& gl, std::size_t slot_bytes, std::uint32_t slots, bool persistent);
  StreamBuffer(const StreamBuffer&) = delete;
  StreamBuffer& operator=(const StreamBuffer&) = delete;
  ~StreamBuffer();

  [[nodiscard]] bool ready() const { return ready_; }
  [[nodiscard]] bool persistent() const { return persistent_ != nullptr; }
  [[nodiscard]] std::uint64_t waits() const { return waits_; }

  // The next slot, or the same one again if it has not been finished. Empty if GL refuses.
  std::span<std::byte> map();
  // Hands the slot's first `written` bytes to GL. Returns the slot's offset in the buffer.
  Result<std::size_t> finish(std::size_t written);
  // After the draws that read the slot.
  void fence();

 private:
  const Api& gl_;
  GLuint buffer_ = 0;
  std::size_t slot_bytes_;
  std::size_t slot_stride_;
  std::vector<GLsync> fences_;
  std::size_t slot_ = 0;
  std::byte* persistent_ = nullptr;  // the whole ring, if it stays mapped
  std::span<std::byte> mapped_;
  std::uint64_t waits_ = 0;
  bool ready_ = false;
};

}  // namespace mote::gl
