#include "tools/gl/gl_objects.hpp"

#include <fmt/format.h>

#include <glm/gtc/type_ptr.hpp>

#include "render_gl/src/gl/host_state.hpp"
#include "render_gl/src/gl/textures.hpp"
#include "tools/common/failure.hpp"

namespace mote::tools {
namespace {

void attach_shader(const gl::Api& gl, GLuint program, GLenum stage, const char* source) {
  const std::array sources = {"#version 330 core\n", source};
  const GLuint shader = gl.CreateShader(stage);
  gl.ShaderSource(shader, sources.size(), sources.data(), nullptr);
  gl.CompileShader(shader);
  gl.AttachShader(program, shader);
  gl.DeleteShader(shader);
}

GLuint make_depth_texture(const gl::Api& gl, glm::ivec2 size) {
  GLuint texture = 0;
  gl.GenTextures(1, &texture);
  gl.BindTexture(GL_TEXTURE_2D, texture);
  gl.TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, size.x, size.y, 0, GL_DEPTH_COMPONENT,
                GL_UNSIGNED_INT, nullptr);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  return texture;
}

}  // namespace

gl::Api load_gl(GlLoader loader) {
  gl::Api gl;
  require(gl.load(loader));
  return gl;
}

glm::mat4 clip_matrix(const Camera& camera) {
  return camera.projection * glm::mat4(glm::transpose(camera.orientation));
}

GlProgram::GlProgram(const gl::Api& gl, const char* vertex_shader, const char* fragment_shader)
    : gl_(gl), program_(gl.CreateProgram()) {
  attach_shader(gl, program_, GL_VERTEX_SHADER, vertex_shader);
  attach_shader(gl, program_, GL_FRAGMENT_SHADER, fragment_shader);
  gl.LinkProgram(program_);
  GLint linked = GL_FALSE;
  gl.GetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked != GL_TRUE) {
    gl.DeleteProgram(program_);
    throw BadInput("GL refused a shader; it needs OpenGL 3.3 core");
  }
  gl.GenVertexArrays(1, &vertex_array_);
}

GlProgram::~GlProgram() {
  gl_.DeleteVertexArrays(1, &vertex_array_);
  gl_.DeleteProgram(program_);
}

void GlProgram::use() const {
  gl_.UseProgram(program_);
  gl_.BindVertexArray(vertex_array_);
}

void GlProgram::set(const char* name, int value) const {
  gl_.Uniform1i(gl_.GetUniformLocation(program_, name), value);
}

void GlProgram::set(const char* name, const glm::vec3& value) const {
  gl_.Uniform3fv(gl_.GetUniformLocation(program_, name), 1, glm::value_ptr(value));
}

void GlProgram::set(const char* name, std::span<const glm::vec4> values) const {
  if (values.empty()) return;
  gl_.Uniform4fv(gl_.GetUniformLocation(program_, name), static_cast<GLsizei>(values.size()),
                 glm::value_ptr(values[0]));
}

void GlProgram::set(const char* name, const glm::mat4& value) const {
  gl_.UniformMatrix4fv(gl_.GetUniformLocation(program_, name), 1, GL_FALSE, glm::value_ptr(value));
}

GlTarget::GlTarget(const gl::Api& gl, glm::ivec2 size, GLenum color, DepthBuffer depth)
    : gl_(gl), size_(size) {
  const gl::HostTarget host(gl);
  const GLint host_texture = gl.integer(GL_TEXTURE_BINDING_2D);
  gl.GenFramebuffers(1, &framebuffer_);
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
  color_ = gl::make_texture(gl, color, size.x, size.y, GL_LINEAR, nullptr);
  gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color_, 0);
  if (depth == DepthBuffer::With) {
    depth_ = make_depth_texture(gl, size);
    gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth_, 0);
  }
  gl.BindTexture(GL_TEXTURE_2D, host_texture);
  if (gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    release();
    throw BadInput(fmt::format("GL cannot make a picture of {}x{}", size.x, size.y));
  }
}

GlTarget::~GlTarget() { release(); }

void GlTarget::release() {
  gl_.DeleteFramebuffers(1, &framebuffer_);
  gl_.DeleteTextures(1, &color_);
  gl_.DeleteTextures(1, &depth_);
}

void GlTarget::bind() const {
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
  gl_.Viewport(0, 0, size_.x, size_.y);
}

}  // namespace mote::tools
