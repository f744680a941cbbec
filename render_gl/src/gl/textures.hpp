// Makes textures, and says how to read one.
#pragma once

#include "mote/shading.hpp"
#include "render_gl/src/gl/gl_api.hpp"

namespace mote::gl {

// Makes a texture with its edges clamped, and leaves it bound. `pixels` are null unless it is
// GL_RGBA8.
GLuint make_texture(const Api& gl, GLenum format, GLsizei width, GLsizei height, GLenum filter,
                    const void* pixels);

// How the colours of four texels make one of the next level.
enum class Averaging : std::uint8_t { Even, ByAlpha };

// From sRGB and straight alpha, a byte each. It repeats, and has mipmaps, which the shaders blend
// between.
GLuint upload_image(const Api& gl, GLsizei width, GLsizei height, const std::uint8_t* pixels,
                    Averaging averaging);

struct Texture {
  GLuint name = 0;     // 0 for none
  GLuint sampler = 0;  // 0 to go by its own parameters; either way it repeats
  int flags = 0;       // such as shading::kIsLinear
};

}  // namespace mote::gl
