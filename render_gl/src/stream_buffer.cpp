#include "render_gl/src/stream_buffer.hpp"

#include <utility>

namespace mote::gl {

StreamBuffer::StreamBuffer(const Api& gl, std::size_t slot_bytes, std::uint32_t slots,
                           bool persistent)
    : gl_(gl),
      slot_bytes_(slot_bytes),
      slot_stride_((slot_bytes + 255) / 256 * 256),
      fences_(slots) {
  const auto bytes = static_cast<GLsizeiptr>(slot_stride_ * slots);
  gl.GenBuffers(1, &buffer_);
  gl.BindBuffer(GL_ARRAY_BUFFER, buffer_);
  if (persistent && gl.BufferStorage != nullptr) {
    constexpr GLbitfield kAccess = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    gl.BufferStorage(GL_ARRAY_BUFFER, bytes, nullptr, kAccess);
    persistent_ = static_cast<std::byte*>(gl.MapBufferRange(GL_ARRAY_BUFFER, 0, bytes, kAccess));
  } else {
    gl.BufferData(GL_ARRAY_BUFFER, bytes, nullptr, GL_STREAM_DRAW);
  }
  GLint64 granted = 0;
  gl.GetBufferParameteri64v(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &granted);
  ready_ = granted == bytes;
}

StreamBuffer::~StreamBuffer() {
  for (GLsync fence : fences_) gl_.DeleteSync(fence);
  gl_.DeleteBuffers(1, &buffer_);  // which unmaps it
}

std::span<std::byte> StreamBuffer::map() {
  gl_.BindBuffer(GL_ARRAY_BUFFER, buffer_);
  if (!mapped_.empty()) return mapped_;
  if (GLsync fence = fences_[slot_]; fence != nullptr) {
    GLenum state = gl_.ClientWaitSync(fence, 0, 0);
    if (state == GL_TIMEOUT_EXPIRED) {
      ++waits_;
      constexpr GLuint64 kPatience = 60'000'000'000;  // ns; a software renderer can be that slow
      state = gl_.ClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, kPatience);
    }
    if (state == GL_TIMEOUT_EXPIRED || state == GL_WAIT_FAILED) return {};
    gl_.DeleteSync(std::exchange(fences_[slot_], nullptr));
  }
  const std::size_t offset = slot_ * slot_stride_;
  // The fence has passed, so the driver need not synchronise.
  constexpr GLbitfield kAccess = GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT |
                                 GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT;
  void* memory = persistent() ? persistent_ + offset
                              : gl_.MapBufferRange(GL_ARRAY_BUFFER, static_cast<GLintptr>(offset),
                                                   static_cast<GLsizeiptr>(slot_bytes_), kAccess);
  if (memory != nullptr) mapped_ = {static_cast<std::byte*>(memory), slot_bytes_};
  return mapped_;
}

Result<std::size_t> StreamBuffer::finish(std::size_t written) {
  gl_.BindBuffer(GL_ARRAY_BUFFER, buffer_);
  if (mapped_.empty() || written > mapped_.size()) {
    return Error{ErrorCode::InvalidArgument,
                 "the frame was not built into memory from the latest map"};
  }
  mapped_ = {};
  if (!persistent()) {
    gl_.FlushMappedBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(written));
    if (gl_.UnmapBuffer(GL_ARRAY_BUFFER) == GL_FALSE) {
      return Error{ErrorCode::Graphics, "GL lost the vertex buffer's contents"};
    }
  }
  return slot_ * slot_stride_;
}

void StreamBuffer::fence() {
  fences_[slot_] = gl_.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  slot_ = (slot_ + 1) % fences_.size();
}

}  // namespace mote::gl
