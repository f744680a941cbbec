#include "render_gl/src/draw/view_uniforms.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "render_gl/src/gl/to_linear.hpp"

namespace mote::gl {
namespace {

// The shaders work in the records' axes.
ViewUniforms camera_uniforms(const Frame& frame, const DepthRange& depths,
                             const ShadowMap& shadows) {
  const Camera& camera = frame.camera();
  return {.axes = glm::transpose(frame.axes()) * camera.orientation,
          .projection = camera.projection,
          .to_shadow_map = glm::translate(shadows.world_to_map, camera.position) *
                           glm::dmat4(glm::dmat3(frame.axes())),
          .depths = {depths.nearest, depths.farthest, 1 / frame.units_per_meter(), 0}};
}

bool rows_go_down(const Api& gl) {
  return gl.has_clip_control && gl.integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT;
}

void add_light(ViewUniforms& uniforms, const glm::vec3& position, float radius,
               const glm::vec3& color) {
  const auto index = static_cast<std::size_t>(uniforms.light_count);
  if (index == Lighting::kMaxPointLights || !(radius > 0)) return;
  uniforms.lights[2 * index] = {position, radius};
  uniforms.lights[2 * index + 1] = {color, 0};
  ++uniforms.light_count;
}

}  // namespace

bool ViewUniforms::reverses_depth() const {
  return (projection[2][3] * projection[3][2] < projection[2][2] * projection[3][3]) != range_falls;
}

bool ViewUniforms::mirrors() const {
  return glm::determinant(axes) * glm::determinant(glm::mat2(projection)) < 0;
}

bool depth_range_falls(const Api& gl) {
  std::array<GLfloat, 2> range{};
  if (!gl.web) gl.GetFloatv(GL_DEPTH_RANGE, range.data());  // WebGL forbids it
  return range[0] > range[1];
}

ViewUniforms view_uniforms(const Api& gl, const Frame& frame, const GlView& view,
                           const ShadowMap& shadows) {
  const Camera& camera = frame.camera();
  ViewUniforms uniforms = camera_uniforms(frame, view.depths, shadows);
  uniforms.linear_target = view.target != TargetKind::Plain;
  uniforms.has_depth = view.depth_texture != 0;
  uniforms.tests_depth = view.depth_test;
  uniforms.look = look_uniforms(frame, view);
  const auto knows_its_place = [&](const HeaderBlock& block) {  // in the viewport
    return block.program != kNoProgram || uniforms.peels(block) || block.pass == Pass::Distorting;
  };
  // A query stalls a threaded driver.
  if (uniforms.has_depth || std::ranges::any_of(frame.blocks(), knows_its_place)) {
    gl.GetIntegerv(GL_VIEWPORT, glm::value_ptr(uniforms.viewport));
    uniforms.rows_go_down = rows_go_down(gl);
    uniforms.depth_from_zero =
        gl.has_clip_control && gl.integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
  }
  if (uniforms.has_depth) uniforms.unprojection = glm::inverse(glm::dmat4(camera.projection));

  const Lighting& lighting = view.lighting;
  if (lighting.shadows && shadows.texture != 0) uniforms.shadow_mode = ShadowMode::Read;
  const float length = glm::length(lighting.sun_direction);
  uniforms.sky = {lighting.ambient, lighting.sun_color,
                  length > 0 ? lighting.sun_direction * frame.axes() / -length : glm::vec3(0)};
  for (const SceneLight& light : lighting.lights)
    add_light(uniforms, glm::vec3(light.position - camera.position) * frame.axes(), light.radius,
              light.color);
  const std::size_t from_effects =
      lighting.effect_lights ? std::min(frame.lights().size(), Lighting::kMaxPointLights) : 0;
  for (const PointLight& light : frame.lights().first(from_effects)) {
    const glm::vec3 color = glm::make_vec3(light.color.data());
    add_light(uniforms, glm::make_vec3(light.position.data()) * frame.axes(), light.radius,
              (uniforms.linear_target ? to_linear(color) : color) * light.intensity);
  }
  return uniforms;
}

// Clip depth is flattened, so that every caster counts whichever convention the game has set.
ViewUniforms shadow_uniforms(const Api& gl, const Frame& casters, const ShadowMap& shadows) {
  ViewUniforms uniforms = camera_uniforms(casters, {}, shadows);
  uniforms.shadow_mode = ShadowMode::Draw;
  uniforms.depths.w = 100;  // the sun is no eye, and what fades near one still casts a shadow
  uniforms.projection =
      glm::scale(glm::mat4(1), {1, rows_go_down(gl) ? -1 : 1, 0}) * uniforms.projection;
  return uniforms;
}

}  // namespace mote::gl
