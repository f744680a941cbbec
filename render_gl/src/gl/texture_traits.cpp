#include "render_gl/src/gl/texture_traits.hpp"

#include <algorithm>

#include "render_gl/src/gl/host_state.hpp"

namespace mote::gl {
namespace {

bool is_srgb_format(GLint format) {
  const auto within = [&](GLint first, GLint last) { return format >= first && format <= last; };
  constexpr GLint kLastS3tc = 0x8C4F;  // GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT
  constexpr GLint kSr8 = 0x8FBD;       // GL_SR8_EXT, which GL_SRG8_EXT follows
  return within(GL_SRGB, kLastS3tc) || within(kSr8, kSr8 + 1) ||
         within(GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR,
                GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x12_KHR) ||
         format == GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM || format == GL_COMPRESSED_SRGB8_ETC2 ||
         format == GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2 ||
         format == GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC;
}

// Those that its filter may read, if it is large enough to have them.
struct Levels {
  GLint base;
  GLint last;
};

std::optional<TextureTraits> ask_levels(const Api& gl, const Levels& levels) {
  const auto ask = [&](GLint level, GLenum name) {
    GLint value = 0;
    gl.GetTexLevelParameteriv(GL_TEXTURE_2D, level, name, &value);
    return value;
  };
  GLint width = ask(levels.base, GL_TEXTURE_WIDTH);
  GLint height = ask(levels.base, GL_TEXTURE_HEIGHT);
  if (width == 0 || height == 0) return std::nullopt;
  const GLint format = ask(levels.base, GL_TEXTURE_INTERNAL_FORMAT);
  TextureTraits traits = {is_srgb_format(format), ask(levels.base, GL_TEXTURE_RED_SIZE)};
  for (GLint level = levels.base + 1; level <= levels.last && std::max(width, height) > 1;
       ++level) {
    width = std::max(width / 2, 1);
    height = std::max(height / 2, 1);
    traits.lacks_mipmaps = traits.lacks_mipmaps || ask(level, GL_TEXTURE_WIDTH) != width ||
                           ask(level, GL_TEXTURE_HEIGHT) != height ||
                           ask(level, GL_TEXTURE_INTERNAL_FORMAT) != format;
  }
  return traits;
}

// OpenGL ES 3.0 tells of a level only while it is attached to a framebuffer.
std::optional<TextureTraits> ask_attachments(const Api& gl, GLuint texture, const Levels& levels) {
  const HostTarget target(gl);
  GLuint framebuffer = 0;
  gl.GenFramebuffers(1, &framebuffer);
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  const auto attach = [&](GLint level) {
    // Mesa 22.3 crashes if a level that is missing takes the place of one of half floats.
    gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture,
                            level);
    return gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
  };
  const auto ask = [&](GLenum name) {
    GLint value = 0;
    gl.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, name, &value);
    return value;
  };
  const auto has_image = [&] {
    return ask(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) + ask(GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE) != 0;
  };

  const bool can_be_drawn_to = attach(levels.base);
  TextureTraits traits = {ask(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB,
                          ask(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE)};
  traits.may_be_empty = !has_image();
  if (levels.last > levels.base) {
    // A later level can be drawn to only if the texture has them all.
    const bool complete = attach(levels.base + 1);
    traits.lacks_mipmaps = can_be_drawn_to ? !complete : !has_image();
  }
  gl.DeleteFramebuffers(1, &framebuffer);
  return traits;
}

}  // namespace

GLint texture_parameter(const Api& gl, GLenum name) {
  GLint value = 0;
  gl.GetTexParameteriv(GL_TEXTURE_2D, name, &value);
  return value;
}

std::optional<TextureTraits> texture_traits(const Api& gl, GLuint texture) {
  if (gl.IsTexture(texture) != GL_TRUE) return std::nullopt;
  gl.BindTexture(GL_TEXTURE_2D, texture);
  if (static_cast<GLuint>(gl.integer(GL_TEXTURE_BINDING_2D)) != texture) return std::nullopt;

  const GLint filter = texture_parameter(gl, GL_TEXTURE_MIN_FILTER);
  const GLint base = texture_parameter(gl, GL_TEXTURE_BASE_LEVEL);
  // Levels that were made together are all there, whatever the texture says of the last.
  const bool immutable =
      gl.has_texture_storage && texture_parameter(gl, GL_TEXTURE_IMMUTABLE_FORMAT) == GL_TRUE;
  const bool needs_no_more = filter == GL_NEAREST || filter == GL_LINEAR || immutable;
  const Levels levels = {base, needs_no_more ? base : texture_parameter(gl, GL_TEXTURE_MAX_LEVEL)};
  return gl.GetTexLevelParameteriv != nullptr ? ask_levels(gl, levels)
                                              : ask_attachments(gl, texture, levels);
}

}  // namespace mote::gl
