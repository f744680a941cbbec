// A view's fog and sun shadows: whether they are sound, and what the shaders need to know of them.
#pragma once

#include <array>

#include "mote/render_gl.hpp"
#include "render_gl/src/shaders/shader_text.hpp"

namespace mote::gl {

// Names the first thing that is wrong with those, or with the exposure.
Status check_look(const GlView& view);

// The vectors are as in the shaders.
struct LookUniforms {
  LookParts parts;
  float exposure = 1;
  std::array<glm::vec4, 3> fog{};
  std::array<glm::mat4, SunShadows::kMaxCascades> to_cascades{};
  std::array<glm::vec4, 2 * SunShadows::kMaxCascades> cascades{};
  int cascade_count = 0;
  glm::mat3 world_axes{1};
  UniformSetter set_uniforms;
};

// The view has passed `check_look`. Whether there is lighting code is not the view's to say.
LookUniforms look_uniforms(const Frame& frame, const GlView& view);

}  // namespace mote::gl
