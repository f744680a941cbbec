// Turns linear HDR light into a picture for an ordinary display, with bloom.
#pragma once

#include <deque>

#include "tools/gl/gl_objects.hpp"

namespace mote::tools {

struct ToneSettings {
  float exposure = 1;  // multiplies the light
  float bloom = 0.5F;  // the share of the light above 1 that is added again as a glow; 0 for none
};

// Light up to 0.5 is shown as it is, so that backgrounds and smoke keep their colours. Above that,
// each channel rolls off towards 1 and spills into the others, so that a hot core turns white.
class ToneMapper {
 public:
  // For any current OpenGL 3.3 core context. Throws BadInput if GL refuses something.
  explicit ToneMapper(GlLoader loader);

  // Fills the bound framebuffer's viewport with sRGB-encoded colour, and with the texture's alpha.
  // `texture` is a float GL_TEXTURE_2D of `size`, which may differ from call to call. GL's state is
  // left as it was.
  void draw(GLuint texture, glm::ivec2 size, const ToneSettings& settings = {});

  ToneMapper(const ToneMapper&) = delete;
  ToneMapper& operator=(const ToneMapper&) = delete;
  ~ToneMapper();

 private:
  void resize(glm::ivec2 size);
  void spread_light(GLuint texture, float exposure) const;
  void read_from(GLuint unit, GLuint texture) const;
  void fill_viewport() const;

  gl::Api gl_;
  GlProgram shrink_;
  GlProgram enlarge_;
  GlProgram finish_;
  GLuint sampler_ = 0;
  glm::ivec2 size_{0};
  std::deque<GlTarget> levels_;  // of the bloom; each is half as wide as the last
};

}  // namespace mote::tools
