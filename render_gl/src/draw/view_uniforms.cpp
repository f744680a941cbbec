#include "render_gl/src/draw/view_uniforms.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

namespace mote::gl {
namespace {

bool rows_go_down(const Api& gl) {
  return gl.has_clip_control && gl.integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT;
}

// All that GL need not be asked for.
shading::ViewSettings settings_of(const GlView& view) {
  shading::ViewSettings settings = {.clip = shading::kOpenGlClip,
                                    .viewport = {0, 0, 1, 1},
                                    .target = view.target,
                                    .lighting = view.lighting,
                                    .fog = view.fog,
                                    .exposure = view.exposure,
                                    .has_depth = view.depth_texture != 0,
                                    .depth_test = view.depth_test,
                                    .depths = view.depths};
  if (view.lighting.sun_shadows.texture == 0) settings.lighting.sun_shadows = {};
  return settings;
}

}  // namespace

Status check_look(const GlView& view) {
  const SunShadows& sun = view.lighting.sun_shadows;
  if (sun.texture != 0 && sun.cascades.empty())
    return Error{ErrorCode::InvalidArgument, "the sun's shadow map must have from 1 to 4 cascades"};
  return shading::check_view(settings_of(view));
}

bool depth_range_falls(const Api& gl) {
  std::array<GLfloat, 2> range{};
  if (!gl.web) gl.GetFloatv(GL_DEPTH_RANGE, range.data());  // WebGL forbids it
  return range[0] > range[1];
}

ViewUniforms view_uniforms(const Api& gl, const Frame& frame, const GlView& view,
                           const ShadowMap& shadows, bool range_falls) {
  ViewUniforms uniforms = {.plan = {.depth_test = view.depth_test},
                           .look = {.fog = view.fog.kind != FogKind::None},
                           .set_uniforms = view.set_uniforms};
  if (const SunShadows& sun = view.lighting.sun_shadows; sun.texture != 0)
    uniforms.look.sun_map = sun.is_array ? SunMap::Array : SunMap::Single;
  shading::ViewSettings settings = settings_of(view);
  settings.lighting.shadows = view.lighting.shadows && shadows.texture != 0;
  settings.world_to_shadow_map = shadows.world_to_map;
  if (range_falls) settings.viewport_depths = {1, 0};  // the shaders read the true range from GL

  const auto knows_its_place = [&](const HeaderBlock& block) {  // in the viewport
    return block.program != kNoProgram || shading::seeks_nearest(uniforms.plan, block) ||
           block.pass == Pass::Distorting;
  };
  // A query stalls a threaded driver.
  if (settings.has_depth || std::ranges::any_of(frame.blocks(), knows_its_place)) {
    gl.GetIntegerv(GL_VIEWPORT, glm::value_ptr(uniforms.viewport));
    if (uniforms.viewport.z > 0 && uniforms.viewport.w > 0) settings.viewport = uniforms.viewport;
    settings.clip.rows_from_top = rows_go_down(gl);
    settings.clip.depth_from_zero =
        gl.has_clip_control && gl.integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
  }
  uniforms.plan = *shading::plan_view(frame, settings);
  return uniforms;
}

ViewUniforms shadow_uniforms(const Api& gl, const Frame& casters) {
  return {shading::plan_shadows(casters,
                                {.depth_from_zero = false, .rows_from_top = rows_go_down(gl)})};
}

}  // namespace mote::gl
