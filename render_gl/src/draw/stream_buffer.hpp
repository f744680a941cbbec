// A GL buffer that one view's records are written to.
#pragma once

#include "render_gl/src/draw/staging.hpp"

namespace mote::gl {

// Every call but the accessors may bind it to GL_ARRAY_BUFFER. With staging, `map` binds nothing,
// and the others bind as that does.
class StreamBuffer {
 public:
  // It has no bytes yet. `staging` is null where GL can map buffers.
  StreamBuffer(const Api& gl, bool may_persist, Staging* staging)
      : gl_(gl), may_persist_(may_persist), staging_(staging) {}
  StreamBuffer(const StreamBuffer&) = delete;
  StreamBuffer& operator=(const StreamBuffer&) = delete;
  ~StreamBuffer();

  [[nodiscard]] bool persistent() const { return persistent_ != nullptr; }
  [[nodiscard]] GLuint name() const { return buffer_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<std::byte> mapped() const { return mapped_; }

  // If it is smaller, it takes a new buffer, which is not mapped. GL keeps the old one for as long
  // as it reads it. False if GL refuses, and nothing has then changed.
  bool grow(std::size_t bytes);
  // The GPU must be done with it. It may be mapped already. False if GL refuses.
  bool map();
  // Hands the first `written` mapped bytes to GL. False if GL has lost them.
  bool unmap(std::size_t written);

 private:
  [[nodiscard]] GLenum bind(GLuint buffer) const;  // returns the target

  const Api& gl_;
  bool may_persist_;
  Staging* staging_;
  GLuint buffer_ = 0;
  std::size_t size_ = 0;
  std::byte* persistent_ = nullptr;  // if it stays mapped
  std::span<std::byte> mapped_;
};

}  // namespace mote::gl
