#include "render_gl/src/gl/sun_map.hpp"

#include "render_gl/src/gl/host_state.hpp"

namespace mote::gl {

SunSampler::SunSampler(const Api& gl) : gl_(gl) {
  gl.GenSamplers(1, &sampler_);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    gl.SamplerParameteri(sampler_, filter, GL_LINEAR);
  for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    gl.SamplerParameteri(sampler_, wrap, GL_CLAMP_TO_EDGE);
  gl.SamplerParameteri(sampler_, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

Status SunSampler::check(const SunShadows& sun) {
  if (sun.texture == 0 || sun.texture == checked_) return {};
  if (gl_.IsTexture(sun.texture) != GL_TRUE)
    return Error{ErrorCode::InvalidArgument, "the sun's shadow map is no texture"};
  checked_ = sun.texture;
  return {};
}

BoundSunMap::BoundSunMap(const Api& gl, const SunSampler& sampler, const SunShadows& sun,
                         bool restores)
    : gl_(gl),
      target_(sun.is_array ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D),
      is_bound_(sun.texture != 0) {
  if (!is_bound_) return;
  gl.ActiveTexture(GL_TEXTURE0 + kSunUnit);
  if (restores) {
    host_texture_ = gl.integer(sun.is_array ? GL_TEXTURE_BINDING_2D_ARRAY : GL_TEXTURE_BINDING_2D);
    host_sampler_ = gl.integer(GL_SAMPLER_BINDING);
  }
  gl.SamplerParameteri(sampler.name(), GL_TEXTURE_COMPARE_FUNC,
                       sun.reversed_depth ? GL_GEQUAL : GL_LEQUAL);
  gl.BindTexture(target_, sun.texture);
  gl.BindSampler(kSunUnit, sampler.name());
}

BoundSunMap::~BoundSunMap() {
  if (!is_bound_) return;
  gl_.ActiveTexture(GL_TEXTURE0 + kSunUnit);
  gl_.BindTexture(target_, host_texture_);
  gl_.BindSampler(kSunUnit, host_sampler_);
}

}  // namespace mote::gl
