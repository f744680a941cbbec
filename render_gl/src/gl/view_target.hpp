// Textures that match the game's viewport, pixel for pixel. Each is made when it is first needed,
// and only grows. Every call needs the neutral state, and binds a texture to the active unit.
#pragma once

#include <glm/vec4.hpp>
#include <map>

#include "render_gl/src/gl/gl_api.hpp"

namespace mote::gl {

// Fails if GL cannot blend into the framebuffer that is bound.
Status check_blending(const Api& gl);

class ViewTarget {
 public:
  ViewTarget(const Api& gl, GLenum format) : gl_(gl), format_(format) {}
  ViewTarget(const ViewTarget&) = delete;
  ViewTarget& operator=(const ViewTarget&) = delete;
  ~ViewTarget();

  // Makes it hold the viewport, and binds it for drawing and reading. False if GL refuses.
  bool bind(const glm::ivec4& viewport);
  [[nodiscard]] GLuint texture() const { return texture_; }

 private:
  const Api& gl_;
  GLenum format_;
  GLuint framebuffer_ = 0;
  GLuint texture_ = 0;
  GLsizei width_ = 0;
  GLsizei height_ = 0;
  bool complete_ = false;
};

// The picture so far, for distortion.
class SceneCopier {
 public:
  explicit SceneCopier(const Api& gl) : gl_(gl) {}

  // Copies the viewport of the first draw buffer, and resolves its samples. The result gives what
  // a shader would have to write there. It is 0 if GL refuses.
  GLuint copy(const glm::ivec4& viewport);

 private:
  const Api& gl_;
  std::map<GLenum, ViewTarget> by_format_;  // resolving cannot convert
};

}  // namespace mote::gl
