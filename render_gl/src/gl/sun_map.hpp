// Reads the game's shadow map through a sampler of the renderer's, so that it is never changed.
#pragma once

#include "render_gl/src/gl/gl_api.hpp"

namespace mote::gl {

class SunSampler {
 public:
  explicit SunSampler(const Api& gl);
  SunSampler(const SunSampler&) = delete;
  SunSampler& operator=(const SunSampler&) = delete;
  ~SunSampler() { gl_.DeleteSamplers(1, &sampler_); }

  // Fails if the map is no texture. It asks GL only about one that it did not have last time.
  Status check(const SunShadows& sun);
  [[nodiscard]] GLuint name() const { return sampler_; }

 private:
  const Api& gl_;
  GLuint sampler_ = 0;
  GLuint checked_ = 0;
};

// Binds the map to kSunUnit while it lasts. Only a view that has one touches that unit, so
// HostState leaves it out. It changes the active unit.
class BoundSunMap {
 public:
  BoundSunMap(const Api& gl, const SunSampler& sampler, const SunShadows& sun, bool restores);
  BoundSunMap(const BoundSunMap&) = delete;
  BoundSunMap& operator=(const BoundSunMap&) = delete;
  ~BoundSunMap();

 private:
  const Api& gl_;
  GLenum target_;
  bool is_bound_;
  GLint host_texture_ = 0;
  GLint host_sampler_ = 0;
};

}  // namespace mote::gl
