#include "render_gl/src/draw/stream_buffer.hpp"

#include <utility>

namespace mote::gl {

StreamBuffer::~StreamBuffer() {
  gl_.DeleteBuffers(1, &buffer_);  // which unmaps it
}

bool StreamBuffer::grow(std::size_t bytes) {
  if (bytes <= size_) return true;
  constexpr GLbitfield kAccess = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const auto wanted = static_cast<GLsizeiptr>(bytes);
  const bool persists = may_persist_ && gl_.BufferStorage != nullptr;
  GLuint buffer = 0;
  gl_.GenBuffers(1, &buffer);
  gl_.BindBuffer(GL_ARRAY_BUFFER, buffer);
  persists ? gl_.BufferStorage(GL_ARRAY_BUFFER, wanted, nullptr, kAccess)
           : gl_.BufferData(GL_ARRAY_BUFFER, wanted, nullptr, GL_STREAM_DRAW);
  GLint64 granted = 0;
  gl_.GetBufferParameteri64v(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &granted);
  if (granted == wanted) {
    std::swap(buffer, buffer_);
    size_ = bytes;
    mapped_ = {};
    persistent_ = static_cast<std::byte*>(
        persists ? gl_.MapBufferRange(GL_ARRAY_BUFFER, 0, wanted, kAccess) : nullptr);
  }
  gl_.DeleteBuffers(1, &buffer);
  return granted == wanted;
}

bool StreamBuffer::map() {
  if (!mapped_.empty() || size_ == 0) return true;
  void* memory = persistent_;
  if (!persistent()) {
    // The fence has passed, so the driver need not synchronise.
    constexpr GLbitfield kAccess = GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT |
                                   GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT;
    gl_.BindBuffer(GL_ARRAY_BUFFER, buffer_);
    memory = gl_.MapBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(size_), kAccess);
  }
  if (memory != nullptr) mapped_ = {static_cast<std::byte*>(memory), size_};
  return memory != nullptr;
}

bool StreamBuffer::unmap(std::size_t written) {
  if (std::exchange(mapped_, {}).empty() || persistent()) return true;
  gl_.BindBuffer(GL_ARRAY_BUFFER, buffer_);
  gl_.FlushMappedBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(written));
  return gl_.UnmapBuffer(GL_ARRAY_BUFFER) == GL_TRUE;
}

}  // namespace mote::gl
