// GL objects that the tools' own drawing needs. Each must be made, used and destroyed while the
// same context is current, and must not outlive the `gl::Api` that it is given.
#pragma once

#include <glm/vec2.hpp>

#include "render_gl/src/gl/gl_api.hpp"

namespace mote::tools {

// Such as glfwGetProcAddress.
using GlLoader = GlFunction (*)(const char* name);

// The current context's functions. Throws BadInput if it is older than OpenGL 3.3.
gl::Api load_gl(GlLoader loader);

// From positions that are relative to the camera.
glm::mat4 clip_matrix(const Camera& camera);

// A shader program, with a vertex array of its own.
class GlProgram {
 public:
  // The sources have no #version line. Throws BadInput if GL refuses them.
  GlProgram(const gl::Api& gl, const char* vertex_shader, const char* fragment_shader);
  GlProgram(const GlProgram&) = delete;
  GlProgram& operator=(const GlProgram&) = delete;
  ~GlProgram();

  // Binds both the program and the vertex array.
  void use() const;

  // These set the uniforms of the program in use.
  void set(const char* name, int value) const;
  void set(const char* name, const glm::vec3& value) const;
  void set(const char* name, const glm::vec4& value) const { set(name, std::span(&value, 1)); }
  void set(const char* name, std::span<const glm::vec4> values) const;
  void set(const char* name, const glm::mat4& value) const;

 private:
  const gl::Api& gl_;
  GLuint program_;
  GLuint vertex_array_ = 0;
};

enum class DepthBuffer : std::uint8_t { Without, With };

// A framebuffer whose attachments are textures.
class GlTarget {
 public:
  // `color` is GL_RGBA8, GL_RGBA16F or GL_RGBA32F. Leaves the framebuffer and the texture
  // bindings as they were. Throws BadInput if GL refuses.
  GlTarget(const gl::Api& gl, glm::ivec2 size, GLenum color,
           DepthBuffer depth = DepthBuffer::Without);
  GlTarget(const GlTarget&) = delete;
  GlTarget& operator=(const GlTarget&) = delete;
  ~GlTarget();

  // For drawing, with a viewport of its whole size.
  void bind() const;

  [[nodiscard]] glm::ivec2 size() const { return size_; }
  [[nodiscard]] GLuint framebuffer() const { return framebuffer_; }
  [[nodiscard]] GLuint color() const { return color_; }
  [[nodiscard]] GLuint depth() const { return depth_; }

 private:
  void release();

  const gl::Api& gl_;
  glm::ivec2 size_;
  GLuint framebuffer_ = 0;
  GLuint color_ = 0;
  GLuint depth_ = 0;
};

}  // namespace mote::tools
