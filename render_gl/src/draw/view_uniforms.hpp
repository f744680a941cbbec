// What the shaders need to know of one view, worked out once for all its blocks.
#pragma once

#include "mote/shading.hpp"
#include "render_gl/src/gl/gl_api.hpp"
#include "render_gl/src/shaders/shader_text.hpp"

namespace mote::gl {

struct ViewUniforms {
  shading::ViewPlan plan;
  glm::ivec4 viewport{0};  // known only if a block needs it
  LookParts look;          // whether there is lighting code is not the view's to say
  UniformSetter set_uniforms;
};

// Names the first thing that is wrong with its fog, its sun shadows or its exposure.
Status check_look(const GlView& view);

// As after glDepthRange(1, 0).
bool depth_range_falls(const Api& gl);

// The view has passed `check_look`.
ViewUniforms view_uniforms(const Api& gl, const Frame& frame, const GlView& view,
                           const ShadowMap& shadows, bool range_falls);
ViewUniforms shadow_uniforms(const Api& gl, const Frame& casters);

}  // namespace mote::gl
