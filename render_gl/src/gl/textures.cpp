#include "render_gl/src/gl/textures.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/src/shading/images.hpp"

namespace mote::gl {
namespace {

// A format and type of pixels that OpenGL ES allows for it.
std::pair<GLenum, GLenum> layout_for(GLenum format) {
  switch (format) {
    case GL_DEPTH_COMPONENT32F: return {GL_DEPTH_COMPONENT, GL_FLOAT};
    case GL_RGBA16F:
    case GL_RGBA32F: return {GL_RGBA, GL_FLOAT};
    case GL_R11F_G11F_B10F:
    case GL_RGB16F:
    case GL_RGB32F: return {GL_RGB, GL_FLOAT};
    case GL_RG16F:
    case GL_RG32F: return {GL_RG, GL_FLOAT};
    case GL_R16F:
    case GL_R32F: return {GL_RED, GL_FLOAT};
    case GL_RG8: return {GL_RG, GL_UNSIGNED_BYTE};
    case GL_R8: return {GL_RED, GL_UNSIGNED_BYTE};
    case GL_RGB8:
    case GL_RGB565: return {GL_RGB, GL_UNSIGNED_BYTE};
    case GL_RGB10_A2: return {GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV};
    case GL_RGBA16: return {GL_RGBA, GL_UNSIGNED_SHORT};
    default: return {GL_RGBA, GL_UNSIGNED_BYTE};
  }
}

}  // namespace

GLuint make_texture(const Api& gl, GLenum format, GLsizei width, GLsizei height, GLenum filter,
                    const void* pixels) {
  GLuint texture = 0;
  gl.GenTextures(1, &texture);
  gl.BindTexture(GL_TEXTURE_2D, texture);
  const auto [layout, type] = layout_for(format);
  gl.TexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), width, height, 0, layout, type,
                pixels);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, static_cast<GLint>(filter));
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                   filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

GLuint upload_image(const Api& gl, GLsizei width, GLsizei height, const std::uint8_t* pixels,
                    Averaging averaging) {
  const GLuint texture =
      make_texture(gl, GL_RGBA8, width, height, GL_LINEAR_MIPMAP_NEAREST, pixels);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
  // Drivers round their own mipmaps differently, and many layers add that up.
  std::vector<std::uint8_t> coarser;
  for (GLint level = 1; std::max(width, height) > 1; ++level) {
    coarser = shading::halved(level == 1 ? pixels : coarser.data(), width, height,
                              averaging == Averaging::ByAlpha);
    width = std::max(width / 2, 1);
    height = std::max(height / 2, 1);
    gl.TexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                  coarser.data());
  }
  return texture;
}

}  // namespace mote::gl
