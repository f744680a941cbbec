#include "render_gl/src/draw/stream_buffer.hpp"

#include <utility>

namespace mote::gl {

StreamBuffer::~StreamBuffer() {
  gl_.DeleteBuffers(1, &buffer_);  // which unmaps it
}

GLenum StreamBuffer::bind(GLuint buffer) const {
  if (staging_ != nullptr) return staging_->bind(buffer);
  gl_.BindBuffer(GL_ARRAY_BUFFER, buffer);
  return GL_ARRAY_BUFFER;
}

bool StreamBuffer::grow(std::size_t bytes) {
  if (bytes <= size_) return true;
  constexpr GLbitfield kAccess = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const auto wanted = static_cast<GLsizeiptr>(bytes);
  const bool persists = may_persist_ && gl_.BufferStorage != nullptr;
  GLuint buffer = 0;
  gl_.GenBuffers(1, &buffer);
  const GLenum target = bind(buffer);
  persists ? gl_.BufferStorage(target, wanted, nullptr, kAccess)
           : gl_.BufferData(target, wanted, nullptr, GL_STREAM_DRAW);
  GLint64 granted = 0;
  gl_.GetBufferParameteri64v(target, GL_BUFFER_SIZE, &granted);
  const bool grew = granted == wanted && (staging_ == nullptr || staging_->reserve(bytes));
  if (grew) {
    std::swap(buffer, buffer_);
    size_ = bytes;
    mapped_ = {};
    persistent_ = static_cast<std::byte*>(persists ? gl_.MapBufferRange(target, 0, wanted, kAccess)
                                                   : nullptr);
  }
  gl_.DeleteBuffers(1, &buffer);
  return grew;
}

bool StreamBuffer::map() {
  if (!mapped_.empty() || size_ == 0) return true;
  void* memory = staging_ != nullptr ? staging_->data() : persistent_;
  if (memory == nullptr) {
    // The fence has passed, so the driver need not synchronise.
    constexpr GLbitfield kAccess = GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT |
                                   GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT;
    memory = gl_.MapBufferRange(bind(buffer_), 0, static_cast<GLsizeiptr>(size_), kAccess);
  }
  if (memory != nullptr) mapped_ = {static_cast<std::byte*>(memory), size_};
  return memory != nullptr;
}

bool StreamBuffer::unmap(std::size_t written) {
  if (std::exchange(mapped_, {}).empty() || persistent()) return true;
  const GLenum target = bind(buffer_);
  const auto bytes = static_cast<GLsizeiptr>(written);
  if (staging_ != nullptr) {
    if (bytes != 0) gl_.BufferSubData(target, 0, bytes, staging_->data());
    return true;
  }
  gl_.FlushMappedBufferRange(target, 0, bytes);
  return gl_.UnmapBuffer(target) == GL_TRUE;
}

}  // namespace mote::gl
