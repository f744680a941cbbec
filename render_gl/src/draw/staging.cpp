#include "render_gl/src/draw/staging.hpp"

#include <new>

namespace mote::gl {

Staging::Staging(const Api& gl, GLenum target) : gl_(gl), target_(target) {
  gl.GenVertexArrays(1, &vertex_array_);
}

bool Staging::reserve(std::size_t bytes) {
  if (bytes <= size_) return true;
  auto* const larger = new (std::nothrow) std::byte[bytes];
  if (larger == nullptr) return false;
  memory_.reset(larger);
  size_ = bytes;
  return true;
}

GLenum Staging::bind(GLuint buffer) const {
  gl_.BindVertexArray(vertex_array_);
  gl_.BindBuffer(target_, buffer);
  return target_;
}

}  // namespace mote::gl
