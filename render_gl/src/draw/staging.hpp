// WebGL maps no buffer. There a view is built in ordinary memory, which the browser then copies, so
// one of these serves all the buffers of its kind.
#pragma once

#include <memory>

#include "render_gl/src/gl/gl_api.hpp"

namespace mote::gl {

class Staging {
 public:
  // `target` is GL_ARRAY_BUFFER or GL_ELEMENT_ARRAY_BUFFER: WebGL lets no buffer be both.
  Staging(const Api& gl, GLenum target);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() { gl_.DeleteVertexArrays(1, &vertex_array_); }

  // What it held is lost if it grows. False if there is no memory, and nothing has then changed.
  bool reserve(std::size_t bytes);
  [[nodiscard]] std::byte* data() const { return memory_.get(); }
  // Returns the target. It binds a vertex array too, since that holds the binding of indices.
  [[nodiscard]] GLenum bind(GLuint buffer) const;

 private:
  const Api& gl_;
  GLenum target_;
  GLuint vertex_array_ = 0;
  std::unique_ptr<std::byte[]> memory_;  // NOLINT(modernize-avoid-c-arrays): it is left untouched
  std::size_t size_ = 0;
};

}  // namespace mote::gl
