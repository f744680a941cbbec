#include "render_gl/src/gl/view_target.hpp"

#include <algorithm>

#include "render_gl/src/gl/host_state.hpp"
#include "render_gl/src/gl/textures.hpp"

namespace mote::gl {
namespace {

// A texture's format that is like that of one of the bound framebuffer's colour buffers.
GLenum format_like(const Api& gl, GLenum buffer) {
  if (!gl.es && (buffer == GL_BACK || buffer == GL_FRONT))
    buffer = buffer == GL_BACK ? GL_BACK_LEFT : GL_FRONT_LEFT;
  const auto ask = [&](GLenum name) {
    GLint value = 0;
    gl.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, buffer, name, &value);
    return value;
  };
  const GLint red = ask(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
  const bool has_alpha = ask(GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE) != 0;
  if (ask(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT) {
    if (red == 11) return GL_R11F_G11F_B10F;
    if (red == 16) return has_alpha ? GL_RGBA16F : GL_RGB16F;
    return has_alpha ? GL_RGBA32F : GL_RGB32F;
  }
  if (ask(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB &&
      (gl.es || gl.IsEnabled(GL_FRAMEBUFFER_SRGB) == GL_TRUE))
    return GL_SRGB8_ALPHA8;
  if (red == 16) return GL_RGBA16;
  if (red == 10) return GL_RGB10_A2;
  if (gl.es && red < 8) return red == 4 ? GL_RGBA4 : has_alpha ? GL_RGB5_A1 : GL_RGB565;
  return has_alpha ? GL_RGBA8 : GL_RGB8;
}

}  // namespace

ViewTarget::~ViewTarget() {
  gl_.DeleteFramebuffers(1, &framebuffer_);
  gl_.DeleteTextures(1, &texture_);
}

bool ViewTarget::bind(const glm::ivec4& viewport) {
  if (framebuffer_ == 0) gl_.GenFramebuffers(1, &framebuffer_);
  gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  const GLsizei width = std::max({width_, viewport.x + viewport.z, 1});
  const GLsizei height = std::max({height_, viewport.y + viewport.w, 1});
  if (width == width_ && height == height_) return complete_;
  if (std::max(width, height) > gl_.integer(GL_MAX_TEXTURE_SIZE)) return false;
  width_ = width;
  height_ = height;
  const bool is_depth = format_ == GL_DEPTH_COMPONENT32F;
  const bool filters = !is_depth && !(gl_.es && format_ == GL_RGBA32F);
  gl_.DeleteTextures(1, &texture_);
  texture_ = make_texture(gl_, format_, width, height, filters ? GL_LINEAR : GL_NEAREST, nullptr);
  gl_.FramebufferTexture2D(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                           GL_TEXTURE_2D, texture_, 0);
  if (is_depth) {
    const GLenum none = GL_NONE;
    gl_.DrawBuffers(1, &none);
    gl_.ReadBuffer(GL_NONE);
  }
  complete_ = gl_.CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
  return complete_;
}

GLuint SceneCopier::copy(const glm::ivec4& viewport) {
  const auto buffer = static_cast<GLenum>(gl_.integer(GL_DRAW_BUFFER0));
  if (buffer == GL_NONE) return 0;
  const HostTarget host(gl_);
  const GLenum format = format_like(gl_, buffer);
  ViewTarget& own = by_format_.try_emplace(format, gl_, format).first->second;
  if (!own.bind(viewport)) return 0;

  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, host.framebuffer());
  const auto read_buffer = static_cast<GLenum>(gl_.integer(GL_READ_BUFFER));
  const bool scissors = gl_.IsEnabled(GL_SCISSOR_TEST) == GL_TRUE;
  gl_.ReadBuffer(buffer);
  gl_.Disable(GL_SCISSOR_TEST);
  const glm::ivec4 box(std::max(viewport.x, 0), std::max(viewport.y, 0), viewport.x + viewport.z,
                       viewport.y + viewport.w);
  gl_.BlitFramebuffer(box.x, box.y, box.z, box.w, box.x, box.y, box.z, box.w, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
  if (scissors) gl_.Enable(GL_SCISSOR_TEST);
  gl_.ReadBuffer(read_buffer);
  return own.texture();
}

}  // namespace mote::gl
