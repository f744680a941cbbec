#include "render_gl/src/gl/view_target.hpp"

#include <algorithm>

#include "render_gl/src/gl/host_state.hpp"
#include "render_gl/src/gl/textures.hpp"

namespace mote::gl {
namespace {

// A window's may have a name that stands for several.
GLenum first_draw_buffer(const Api& gl) {
  const auto buffer = static_cast<GLenum>(gl.integer(GL_DRAW_BUFFER0));
  if (gl.es) return buffer;
  switch (buffer) {
    case GL_BACK: return GL_BACK_LEFT;
    case GL_RIGHT: return GL_FRONT_RIGHT;
    case GL_FRONT:
    case GL_LEFT:
    case GL_FRONT_AND_BACK: return GL_FRONT_LEFT;
    default: return buffer;
  }
}

GLint ask_attachment(const Api& gl, GLenum buffer, GLenum name) {
  GLint value = 0;
  gl.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, buffer, name, &value);
  return value;
}

// A texture's format that is like that of one of the bound framebuffer's colour buffers. OpenGL ES
// resolves samples only into the very same.
GLenum format_like(const Api& gl, GLenum buffer) {
  const auto ask = [&](GLenum name) { return ask_attachment(gl, buffer, name); };
  const GLint red = ask(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
  const bool has_alpha = ask(GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE) != 0;
  const std::size_t channels = has_alpha                                        ? 4
                               : ask(GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE) != 0  ? 3
                               : ask(GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE) != 0 ? 2
                                                                                : 1;
  const auto by_channels = [&](std::array<GLenum, 4> formats) { return formats[channels - 1]; };
  if (ask(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT) {
    if (red == 11) return GL_R11F_G11F_B10F;
    return red == 16 ? by_channels({GL_R16F, GL_RG16F, GL_RGB16F, GL_RGBA16F})
                     : by_channels({GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F});
  }
  if (ask(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB &&
      (!gl.has_srgb_switch || gl.IsEnabled(GL_FRAMEBUFFER_SRGB) == GL_TRUE))
    return GL_SRGB8_ALPHA8;
  if (red == 16) return GL_RGBA16;
  if (red == 10) return GL_RGB10_A2;
  if (gl.es && red < 8) return red == 4 ? GL_RGBA4 : has_alpha ? GL_RGB5_A1 : GL_RGB565;
  return by_channels({GL_R8, GL_RG8, GL_RGB8, GL_RGBA8});
}

}  // namespace

Status check_blending(const Api& gl) {
  if (gl.blends_floats) return {};
  const GLenum buffer = first_draw_buffer(gl);
  if (buffer == GL_NONE || ask_attachment(gl, buffer, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) != 32)
    return {};
  return Error{ErrorCode::Unsupported,
               "without EXT_float_blend, GL cannot blend into 32-bit floats; use GL_RGBA16F"};
}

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
  const bool is_wide =
      format_ == GL_R32F || format_ == GL_RG32F || format_ == GL_RGB32F || format_ == GL_RGBA32F;
  const bool filters = !is_depth && (!is_wide || gl_.filters_floats);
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
  const GLenum buffer = first_draw_buffer(gl_);
  if (buffer == GL_NONE) return 0;
  const HostTarget host(gl_);
  const GLenum format = format_like(gl_, buffer);
  ViewTarget& own = by_format_.try_emplace(format, gl_, format).first->second;
  if (!own.bind(viewport)) return 0;

  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, host.framebuffer());
  const auto read_buffer = static_cast<GLenum>(gl_.integer(GL_READ_BUFFER));
  gl_.ReadBuffer(buffer);
  const glm::ivec4 box(std::max(viewport.x, 0), std::max(viewport.y, 0), viewport.x + viewport.z,
                       viewport.y + viewport.w);
  if (gl_.es && host.framebuffer() == 0 && (format == GL_RGB8 || format == GL_RGBA8)) {
    // A window's true format may be one that no texture has, such as BGRA. This call converts.
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    gl_.BindTexture(GL_TEXTURE_2D, own.texture());
    gl_.CopyTexSubImage2D(GL_TEXTURE_2D, 0, box.x, box.y, box.x, box.y, std::max(box.z - box.x, 0),
                          std::max(box.w - box.y, 0));
  } else {
    const bool scissors = gl_.IsEnabled(GL_SCISSOR_TEST) == GL_TRUE;
    set_switch(gl_, GL_SCISSOR_TEST, false);
    gl_.BlitFramebuffer(box.x, box.y, box.z, box.w, box.x, box.y, box.z, box.w, GL_COLOR_BUFFER_BIT,
                        GL_NEAREST);
    set_switch(gl_, GL_SCISSOR_TEST, scissors);
  }
  gl_.ReadBuffer(read_buffer);
  return own.texture();
}

}  // namespace mote::gl
