#include "render_gl/src/gl/game_textures.hpp"

#include "render_gl/src/gl/texture_traits.hpp"

namespace mote::gl {

TextureExaminer::~TextureExaminer() {
  for (const auto& [parameters, sampler] : samplers_) gl_.DeleteSamplers(1, &sampler);
}

GLuint TextureExaminer::sampler(GLint filter, bool has_levels) {
  GLuint& sampler = samplers_[{filter, has_levels}];
  if (sampler != 0) return sampler;
  const GLint with_levels =
      filter == GL_NEAREST ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_NEAREST;
  gl_.GenSamplers(1, &sampler);
  gl_.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, has_levels ? with_levels : filter);
  gl_.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
  return sampler;
}

Texture TextureExaminer::examine(GameTexture& texture) {
  if (texture.examined.name != 0) return texture.examined;
  const std::optional<TextureTraits> traits = texture_traits(gl_, texture.name);
  if (!traits) return {};
  // With a filter that GL cannot apply, it would give black.
  const GLint near_filter = traits->bits == 32 && !gl_.filters_floats
                                ? GL_NEAREST
                                : texture_parameter(gl_, GL_TEXTURE_MAG_FILTER);
  const GLint far_filter = texture_parameter(gl_, GL_TEXTURE_MIN_FILTER);
  const bool has_levels =
      !traits->lacks_mipmaps && far_filter != GL_NEAREST && far_filter != GL_LINEAR;
  // A sampler always decodes an sRGB format, whatever the texture has been told.
  const bool linear = traits->srgb || (traits->bits > 8 && texture.options.linear);
  int flags = (linear ? shading::kIsLinear : 0) | (has_levels ? 0 : shading::kHasOneLevel);
  if (texture.options.premultiplied) {
    flags |= shading::kIsPremultiplied;
  } else if (near_filter != GL_NEAREST) {
    flags |= shading::kMayFringe;
  }
  const Texture examined = {texture.name, sampler(near_filter, has_levels), flags};
  if (!traits->may_be_empty) texture.examined = examined;
  return examined;
}

}  // namespace mote::gl
