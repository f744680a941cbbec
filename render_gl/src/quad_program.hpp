// The shader program and vertex array that expand each record to a textured quad.
#pragma once

#include "render_gl/src/gl_api.hpp"

namespace mote::gl {

class QuadProgram {
 public:
  explicit QuadProgram(const Api& gl);
  QuadProgram(const QuadProgram&) = delete;
  QuadProgram& operator=(const QuadProgram&) = delete;
  ~QuadProgram();

  [[nodiscard]] bool ready() const { return ready_; }

  // Binds the program and the vertex array.
  void begin(const Camera& camera) const;

  // Draws a block whose vertex memory starts `base` bytes into the bound GL_ARRAY_BUFFER.
  void draw(const HeaderBlock& block, std::size_t base) const;

 private:
  const Api& gl_;
  GLuint program_;
  GLuint vertex_array_ = 0;
  GLint view_ = -1;
  GLint projection_ = -1;
  GLint kind_ = -1;
  GLint blend_ = -1;
  bool ready_ = false;
};

}  // namespace mote::gl
