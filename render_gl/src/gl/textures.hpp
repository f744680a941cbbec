// Makes textures, and says how to read one.
#pragma once

#include "render_gl/src/gl/gl_api.hpp"

namespace mote::gl {

// Makes an RGBA texture with its edges clamped, and leaves it bound. `pixels` may be null.
GLuint make_texture(const Api& gl, GLenum format, GLsizei width, GLsizei height, GLenum filter,
                    const void* pixels);
// The same from a byte a channel, with mipmaps.
GLuint upload_image(const Api& gl, GLsizei width, GLsizei height, const std::uint8_t* pixels);

struct Texture {
  GLuint name = 0;     // 0 for none
  GLuint sampler = 0;  // 0 to go by its own parameters
  bool premultiplied = false;
  bool linear = false;  // sampling gives linear light
};

}  // namespace mote::gl
