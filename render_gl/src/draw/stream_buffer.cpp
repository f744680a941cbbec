#include "render_gl/src/draw/stream_buffer.hpp"

#include <algorithm>
#include <utility>

namespace mote::gl {

FenceRing::~FenceRing() {
  for (GLsync fence : fences_) gl_.DeleteSync(fence);
}

bool FenceRing::acquire() {
  if (std::exchange(drawn_from_, false)) slot_ = (slot_ + 1) % fences_.size();
  GLsync& fence = fences_[slot_];
  if (fence == nullptr) return true;
  GLenum state = gl_.ClientWaitSync(fence, 0, 0);
  if (state == GL_TIMEOUT_EXPIRED) {
    ++waits_;
    constexpr GLuint64 kPatience = 60'000'000'000;  // ns; a software renderer can be that slow
    state = gl_.ClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, kPatience);
  }
  if (state == GL_TIMEOUT_EXPIRED) return false;
  gl_.DeleteSync(std::exchange(fence, nullptr));
  return state != GL_WAIT_FAILED;
}

void FenceRing::fence() {
  gl_.DeleteSync(std::exchange(fences_[slot_], gl_.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
  drawn_from_ = true;
}

StreamBuffer::StreamBuffer(const Api& gl, std::size_t slot_bytes, std::uint32_t slots,
                           bool persistent)
    : gl_(gl), slot_bytes_(slot_bytes), slot_stride_((slot_bytes / 256 + 1) * 256) {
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
  gl_.DeleteBuffers(1, &buffer_);  // which unmaps it
}

bool StreamBuffer::map(std::size_t slot) {
  if (!mapped_.empty() || slot_bytes_ == 0) return true;
  if (persistent()) {
    mapped_ = {persistent_ + offset(slot), slot_bytes_};
    return true;
  }
  // The fence has passed, so the driver need not synchronise.
  constexpr GLbitfield kAccess = GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT |
                                 GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT;
  gl_.BindBuffer(GL_ARRAY_BUFFER, buffer_);
  void* memory = gl_.MapBufferRange(GL_ARRAY_BUFFER, static_cast<GLintptr>(offset(slot)),
                                    static_cast<GLsizeiptr>(slot_bytes_), kAccess);
  if (memory != nullptr) mapped_ = {static_cast<std::byte*>(memory), slot_bytes_};
  return memory != nullptr;
}

bool StreamBuffer::unmap(std::size_t written) {
  if (std::exchange(mapped_, {}).empty() || persistent()) return true;
  gl_.BindBuffer(GL_ARRAY_BUFFER, buffer_);
  gl_.FlushMappedBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(written));
  return gl_.UnmapBuffer(GL_ARRAY_BUFFER) == GL_TRUE;
}

}  // namespace mote::gl
