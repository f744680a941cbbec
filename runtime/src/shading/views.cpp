#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "mote/shading.hpp"
#include "runtime/src/shading/to_linear.hpp"

namespace mote::shading {
namespace {

constexpr int kReadsShadows = 1;  // as `shadow_mode` in the shaders
constexpr int kDrawsShadows = 2;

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
  if (sun.cascades.size() > SunShadows::kMaxCascades)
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

std::array<glm::vec4, 3> padded(const glm::mat3& columns) {
  return {glm::vec4(columns[0], 0), glm::vec4(columns[1], 0), glm::vec4(columns[2], 0)};
}

// From a position in the records.
glm::mat4 from_records(const glm::dmat4& from_world, const Frame& frame) {
  return glm::translate(from_world, frame.camera().position) * glm::dmat4(glm::dmat3(frame.axes()));
}

// Whether the first row is where clip space's Y is greatest.
bool rows_oppose_y(const ClipSpace& clip) { return clip.rows_from_top != clip.y_down; }

ViewPlan camera_plan(const Frame& frame, const glm::mat4& projection, const ClipSpace& clip,
                     const DepthRange& depths) {
  const glm::mat3 axes = glm::transpose(frame.axes()) * frame.camera().orientation;
  const bool flips = glm::determinant(axes) * glm::determinant(glm::mat2(projection)) < 0;
  return {
      .constants = {.projection = projection,
                    .axes = padded(axes),
                    .world_axes = padded(frame.axes()),
                    .depths = {depths.nearest, depths.farthest, 1 / frame.units_per_meter(), 0},
                    .from_zero = clip.depth_from_zero},
      .reversed_depth = projection[2][3] * projection[3][2] < projection[2][2] * projection[3][3],
      .mirrored = flips != clip.y_down};
}

void add_light(ViewConstants& constants, const glm::vec3& position, float radius,
               const glm::vec3& color) {
  const auto index = static_cast<std::size_t>(constants.light_count);
  if (index == Lighting::kMaxPointLights || !(radius > 0)) return;
  constants.lights[2 * index] = {position, radius};
  constants.lights[2 * index + 1] = {color, 0};
  ++constants.light_count;
}

void add_lighting(ViewConstants& constants, const Frame& frame, const Lighting& lighting) {
  const float length = glm::length(lighting.sun_direction);
  constants.sky =
      padded({lighting.ambient, lighting.sun_color,
              length > 0 ? lighting.sun_direction * frame.axes() / -length : glm::vec3(0)});
  for (const SceneLight& light : lighting.lights) {
    add_light(constants, glm::vec3(light.position - frame.camera().position) * frame.axes(),
              light.radius, light.color);
  }
  const std::size_t from_effects =
      lighting.effect_lights ? std::min(frame.lights().size(), Lighting::kMaxPointLights) : 0;
  for (const PointLight& light : frame.lights().first(from_effects)) {
    const glm::vec3 color = glm::make_vec3(light.color.data());
    add_light(constants, glm::make_vec3(light.position.data()) * frame.axes(), light.radius,
              (constants.linear_target != 0 ? to_linear(color) : color) * light.intensity);
  }
  const SunShadows& sun = lighting.sun_shadows;
  for (const ShadowCascade& cascade : sun.cascades) {
    const auto index = static_cast<std::size_t>(constants.cascade_count++);
    constants.to_cascades[index] = from_records(cascade.world_to_map, frame);
    constants.cascades[2 * index] = cascade.tile;
    constants.cascades[2 * index + 1] = {cascade.layer,
                                         sun.reversed_depth ? cascade.bias : -cascade.bias, 0, 0};
  }
}

// All zeros are no fog.
std::array<glm::vec4, 3> fog_vectors(const Frame& frame, const Fog& fog, float exposure) {
  if (fog.kind == FogKind::None) return padded(glm::mat3(0));
  const bool has_height = fog.kind == FogKind::Height;
  const float density =
      fog.kind == FogKind::Linear ? 1 / std::max(fog.end - fog.start, 1e-20F) : fog.density;
  const double above =
      has_height ? glm::dot(frame.camera().position, glm::dvec3(frame.axes()[1])) - fog.height : 0;
  return {glm::vec4(fog.color * exposure, fog.max_opacity),
          glm::vec4(static_cast<int>(fog.kind), fog.start, density, has_height ? fog.falloff : 0),
          glm::vec4(std::clamp(above, -1e30, 1e30), fog.by_depth ? 1 : 0, 0, 0)};
}

}  // namespace

Camera in_clip_space(Camera camera, const ClipSpace& clip) {
  for (glm::length_t i = 0; i < 4; ++i) {
    glm::vec4& column = camera.projection[i];
    if (clip.y_down) column.y = -column.y;
    if (clip.depth_from_zero) column.z = (column.z + column.w) / 2;
  }
  return camera;
}

Status check_view(const ViewSettings& settings) {
  const char* fault = fault_in(settings.fog);
  if (fault == nullptr) fault = fault_in(settings.lighting.sun_shadows);
  if (!is_amount(settings.exposure)) fault = "exposure must be finite and not negative";
  if (settings.viewport.z <= 0 || settings.viewport.w <= 0)
    fault = "the viewport's width and height must be above 0";
  const float span = settings.viewport_depths.y - settings.viewport_depths.x;
  if (span == 0 || !std::isfinite(span)) fault = "the viewport's depths must be finite and differ";
  if (fault == nullptr) return {};
  return Error{ErrorCode::InvalidArgument, fault};
}

Result<ViewPlan> plan_view(const Frame& frame, const ViewSettings& settings) {
  if (const Status sound = check_view(settings); !sound) return sound.error();
  const glm::mat4& projection = frame.camera().projection;
  ViewPlan plan = camera_plan(frame, projection, settings.clip, settings.depths);
  plan.exposure = settings.exposure;
  plan.depth_test = settings.depth_test;
  const glm::vec2 depths = settings.viewport_depths;
  plan.reversed_depth = plan.reversed_depth != (depths.x > depths.y);

  ViewConstants& constants = plan.constants;
  constants.viewport = glm::vec4(settings.viewport);
  if (rows_oppose_y(settings.clip)) constants.viewport.w = -constants.viewport.w;
  constants.depth_range = {depths.x, depths.y - depths.x};
  constants.linear_target = settings.target != TargetKind::Plain;
  constants.has_depth = settings.has_depth;
  if (settings.has_depth) constants.unprojection = glm::inverse(glm::dmat4(projection));
  if (settings.lighting.shadows) constants.shadow_mode = kReadsShadows;
  constants.to_shadow_map = from_records(settings.world_to_shadow_map, frame);
  constants.fog = fog_vectors(frame, settings.fog, settings.exposure);
  add_lighting(constants, frame, settings.lighting);
  return plan;
}

// Clip depth is flattened, so that every caster counts whichever convention the game has.
ViewPlan plan_shadows(const Frame& casters, const ClipSpace& clip) {
  const glm::mat4 flatten = glm::scale(glm::mat4(1), {1, rows_oppose_y(clip) ? -1 : 1, 0});
  ViewPlan plan = camera_plan(casters, flatten * casters.camera().projection, clip, {});
  plan.depth_test = false;
  plan.draws_shadows = true;
  plan.constants.shadow_mode = kDrawsShadows;
  plan.constants.to_shadow_map = from_records(shadow_matrix(casters), casters);
  plan.constants.depths.w = 100;  // the sun is no eye, and what fades near one still casts a shadow
  return plan;
}

glm::dmat4 shadow_matrix(const Frame& casters) {
  const Camera& sun = casters.camera();
  const double nearest = casters.depths().nearest;
  const double span = std::max(casters.depths().farthest - nearest, 1e-6);
  const glm::dmat4 clip = glm::transpose(glm::dmat4(sun.projection));  // by rows
  const glm::dmat4 rows((clip[0] + clip[3]) / 2.0, (clip[1] + clip[3]) / 2.0,
                        glm::dvec4(0, 0, -1, -nearest) / span, clip[3]);
  return glm::translate(glm::transpose(rows) * glm::dmat4(glm::transpose(sun.orientation)),
                        -sun.position);
}

}  // namespace mote::shading
