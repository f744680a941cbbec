#include "render_gl/src/draw/game_look.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace mote::gl {
namespace {

bool is_amount(float value) { return value >= 0 && std::isfinite(value); }

// Null if there is none.
const char* fault_in(const Fog& fog) {
  if (fog.kind == FogKind::None) return nullptr;
  if (fog.kind > FogKind::Height) return "there is no such kind of fog";
  if (!is_amount(fog.color.r) || !is_amount(fog.color.g) || !is_amount(fog.color.b))
    return "the fog's color must be finite and not negative";
  if (!std::isfinite(fog.start)) return "the fog's start must be finite";
  if (!(fog.max_opacity >= 0 && fog.max_opacity <= 1))
    return "the fog's max_opacity must be from 0 to 1";
  if (fog.kind == FogKind::Linear) {
    const bool is_sound = fog.end > fog.start && std::isfinite(fog.end);
    return is_sound ? nullptr : "the fog's end must be finite and past its start";
  }
  if (!is_amount(fog.density)) return "the fog's density must be finite and not negative";
  if (fog.kind != FogKind::Height) return nullptr;
  if (!is_amount(fog.falloff)) return "the fog's falloff must be finite and not negative";
  return std::isfinite(fog.height) ? nullptr : "the fog's height must be finite";
}

const char* fault_in(const SunShadows& sun) {
  if (sun.texture == 0) return nullptr;
  if (sun.cascades.empty() || sun.cascades.size() > SunShadows::kMaxCascades)
    return "the sun's shadow map must have from 1 to 4 cascades";
  for (const ShadowCascade& cascade : sun.cascades) {
    if (!std::ranges::all_of(std::span(glm::value_ptr(cascade.world_to_map), 16),
                             [](double part) { return std::isfinite(part); }))
      return "a cascade's world_to_map must be finite";
    const glm::vec4& tile = cascade.tile;
    if (!(0 <= tile.x && tile.x < tile.z && tile.z <= 1 && 0 <= tile.y && tile.y < tile.w &&
          tile.w <= 1))
      return "a cascade's tile must have an area, and lie from 0 to 1";
    if (!std::isfinite(cascade.bias)) return "a cascade's bias must be finite";
    if (cascade.layer != 0 && !sun.is_array)
      return "a cascade has a layer, but the sun's shadow map is no array";
  }
  return nullptr;
}

}  // namespace

Status check_look(const GlView& view) {
  const char* fault = fault_in(view.fog);
  if (fault == nullptr) fault = fault_in(view.lighting.sun_shadows);
  if (!is_amount(view.exposure)) fault = "exposure must be finite and not negative";
  if (fault == nullptr) return {};
  return Error{ErrorCode::InvalidArgument, fault};
}

LookUniforms look_uniforms(const Frame& frame, const GlView& view) {
  LookUniforms uniforms = {
      .exposure = view.exposure, .world_axes = frame.axes(), .set_uniforms = view.set_uniforms};
  const glm::dvec3& eye = frame.camera().position;
  if (const Fog& fog = view.fog; fog.kind != FogKind::None) {
    const bool has_height = fog.kind == FogKind::Height;
    const float density =
        fog.kind == FogKind::Linear ? 1 / std::max(fog.end - fog.start, 1e-20F) : fog.density;
    const double above = has_height ? glm::dot(eye, glm::dvec3(frame.axes()[1])) - fog.height : 0;
    uniforms.parts.fog = true;
    uniforms.fog = {
        glm::vec4(fog.color * view.exposure, fog.max_opacity),
        glm::vec4(static_cast<int>(fog.kind), fog.start, density, has_height ? fog.falloff : 0),
        glm::vec4(std::clamp(above, -1e30, 1e30), fog.by_depth ? 1 : 0, 0, 0)};
  }
  const SunShadows& sun = view.lighting.sun_shadows;
  if (sun.texture == 0) return uniforms;
  uniforms.parts.sun_map = sun.is_array ? SunMap::Array : SunMap::Single;
  for (const ShadowCascade& cascade : sun.cascades) {
    const auto index = static_cast<std::size_t>(uniforms.cascade_count++);
    uniforms.to_cascades[index] =
        glm::translate(cascade.world_to_map, eye) * glm::dmat4(glm::dmat3(frame.axes()));
    uniforms.cascades[2 * index] = cascade.tile;
    uniforms.cascades[2 * index + 1] = {cascade.layer,
                                        sun.reversed_depth ? cascade.bias : -cascade.bias, 0, 0};
  }
  return uniforms;
}

}  // namespace mote::gl
