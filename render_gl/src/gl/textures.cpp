#include "render_gl/src/gl/textures.hpp"

namespace mote::gl {

GLuint make_texture(const Api& gl, GLenum format, GLsizei width, GLsizei height, GLenum filter,
                    const void* pixels) {
  GLuint texture = 0;
  gl.GenTextures(1, &texture);
  gl.BindTexture(GL_TEXTURE_2D, texture);
  gl.TexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), width, height, 0, GL_RGBA,
                format == GL_RGBA8 ? GL_UNSIGNED_BYTE : GL_FLOAT, pixels);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, static_cast<GLint>(filter));
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                   filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

GLuint upload_image(const Api& gl, GLsizei width, GLsizei height, const std::uint8_t* pixels) {
  const GLuint texture = make_texture(gl, GL_RGBA8, width, height, GL_LINEAR_MIPMAP_LINEAR, pixels);
  gl.GenerateMipmap(GL_TEXTURE_2D);
  return texture;
}

}  // namespace mote::gl
