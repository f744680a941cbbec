// Asks GL what a game's texture holds.
#pragma once

#include <optional>

#include "render_gl/src/gl/gl_api.hpp"

namespace mote::gl {

struct TextureTraits {
  bool srgb = false;           // its format is decoded to linear light
  GLint bits = 0;              // of its red
  bool lacks_mipmaps = false;  // that its filter reads, so GL would give black
  bool may_be_empty = false;   // OpenGL ES 3.0 cannot tell that from luminance
};

// Of the texture that is bound.
GLint texture_parameter(const Api& gl, GLenum name);

// Binds it. None if it is not a GL_TEXTURE_2D, or has no image.
std::optional<TextureTraits> texture_traits(const Api& gl, GLuint texture);

}  // namespace mote::gl
