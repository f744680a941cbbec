#include "render_gl/src/gl/game_textures.hpp"

#include "render_gl/src/gl/texture_traits.hpp"

namespace mote::gl {

TextureExaminer::~TextureExaminer() {
  for (const auto& [parameters, sampler] : samplers_) gl_.DeleteSamplers(1, &sampler);
}

// It is otherwise like the texture that is bound.
GLuint TextureExaminer::sampler_without_mipmaps() {
  const GLint filter = texture_parameter(gl_, GL_TEXTURE_MAG_FILTER);
  const GLint across = texture_parameter(gl_, GL_TEXTURE_WRAP_S);
  const GLint down = texture_parameter(gl_, GL_TEXTURE_WRAP_T);
  GLuint& sampler = samplers_[{filter, across, down}];
  if (sampler != 0) return sampler;
  gl_.GenSamplers(1, &sampler);
  gl_.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter);
  gl_.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
  gl_.SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, across);
  gl_.SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, down);
  return sampler;
}

Texture TextureExaminer::examine(GameTexture& texture) {
  if (texture.examined.name != 0) return texture.examined;
  const std::optional<TextureTraits> traits = texture_traits(gl_, texture.name);
  if (!traits) return {};
  // A sampler overrides this parameter, and always decodes.
  const bool skips_decoding =
      !traits->lacks_mipmaps && gl_.has_srgb_decode &&
      texture_parameter(gl_, GL_TEXTURE_SRGB_DECODE_EXT) == GL_SKIP_DECODE_EXT;
  const Texture examined = {
      texture.name, traits->lacks_mipmaps ? sampler_without_mipmaps() : 0,
      texture.options.premultiplied,
      traits->srgb ? !skips_decoding : traits->deep && texture.options.linear};
  if (!traits->may_be_empty) texture.examined = examined;
  return examined;
}

}  // namespace mote::gl
