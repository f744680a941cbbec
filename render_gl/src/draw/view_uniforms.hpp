// What the shaders need to know of one view, worked out once for all its blocks.
#pragma once

#include <array>
#include <glm/mat4x4.hpp>

#include "render_gl/src/draw/game_look.hpp"
#include "render_gl/src/gl/gl_api.hpp"

namespace mote::gl {

// The numbers are the shaders'.
enum class ShadowMode : std::uint8_t { None, Read, Draw };

struct ViewUniforms {
  glm::mat3 axes{1};
  glm::mat4 projection{1};
  glm::mat4 unprojection{1};
  glm::mat4 to_shadow_map{1};  // from a position relative to the camera
  glm::vec4 depths{0};         // as in the shaders
  glm::ivec4 viewport{0};
  bool rows_go_down = false;
  bool linear_target = false;
  bool has_depth = false;
  bool depth_from_zero = false;  // in clip space
  ShadowMode shadow_mode = ShadowMode::None;
  std::array<glm::vec3, 3> sky{};  // ambient, the sun's colour, the way to the sun
  std::array<glm::vec4, 2 * Lighting::kMaxPointLights> lights{};
  GLint light_count = 0;
  bool tests_depth = true;
  bool range_falls = false;  // the depth range, as after glDepthRange(1, 0)
  LookUniforms look;

  // Whether the block's nearest surfaces must be sought. The depth test finds those of an opaque
  // mesh, if there is one.
  [[nodiscard]] bool peels(const HeaderBlock& block) const {
    return block.hides_itself ||
           (!tests_depth && block.kind == RecordKind::Mesh && block.pass == Pass::Opaque);
  }
  [[nodiscard]] bool reverses_depth() const;
  [[nodiscard]] bool mirrors() const;
};

bool depth_range_falls(const Api& gl);

ViewUniforms view_uniforms(const Api& gl, const Frame& frame, const GlView& view,
                           const ShadowMap& shadows);
ViewUniforms shadow_uniforms(const Api& gl, const Frame& casters, const ShadowMap& shadows);

}  // namespace mote::gl
