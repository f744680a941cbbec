#include "tools/gl/backdrop.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <vector>

#include "render_gl/src/gl/host_state.hpp"
#include "runtime/src/shading/to_linear.hpp"

namespace mote::tools {
namespace {

constexpr std::size_t kMostLights = 16;  // as in the shader

constexpr const char* kVertexShader = R"(
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 corner_normal;
uniform mat4 to_place;
uniform mat4 to_clip;
uniform int surface;
out vec3 drawn_place;  // from the camera
out vec3 own;
out vec3 given_normal;

void main() {
  own = corner;
  given_normal = corner_normal;
  drawn_place = (to_place * vec4(corner, 1.0)).xyz;
  gl_Position = surface == 3 ? vec4(corner.x, -corner.z, 1.0, 1.0) : to_clip * vec4(drawn_place, 1.0);
}
)";

constexpr const char* kFragmentShader = R"(
uniform vec3 eye;
uniform vec3 color;
uniform vec3 ambient;
uniform vec3 sun;
uniform vec3 to_sun;
uniform int has_shadows;
uniform sampler2D shadow_map;
uniform mat4 to_shadow_map;
uniform int light_count;
uniform vec4 lights[32];  // for each, its position and radius, then its colour
// 0 for a triangle, 1 for the ground, 2 for a triangle's shadow on it, 3 for the sky with the far
// ground, and 4 for the ground's edge in a level view with no perspective
uniform int surface;
uniform vec4 ground;  // its centre and radius, which is 0 if there is none to see
uniform int has_sky;
uniform vec3 horizon;  // this and `zenith` are sRGB
uniform vec3 zenith;
uniform vec4 view;  // the way that it faces, and 1 if it has no perspective
uniform int linear_target;
uniform int fog_kind;  // a FogKind
uniform vec3 fog_color;
uniform vec4 fog;  // its start, end, density and falloff
uniform vec3 exposure;
uniform vec3 from_fog;  // the eye's place, from the fog's height
in vec3 drawn_place;
in vec3 own;
in vec3 given_normal;
out vec4 result;

vec3 place;  // of the surface that is seen, from the camera

vec3 sky(float rise) {
  vec3 shown = mix(zenith, horizon, exp(-3.5 * max(rise, 0.0)));
  vec3 linear = mix(shown / 12.92, pow((shown + 0.055) / 1.055, vec3(2.4)), step(0.04045, shown));
  return linear_target != 0 ? linear : shown;
}

float sunlight() {
  vec3 at = (to_shadow_map * vec4(place, 1.0)).xyz;
  if (has_shadows == 0 || at.xy != clamp(at.xy, 0.0, 1.0)) return 1.0;
  return mix(1.0, textureLod(shadow_map, at.xy, 0.0).a, clamp(4.0 * at.z, 0.0, 1.0));
}

// From -1 to 1, and 0 where the squares are too small to see.
float check() {
  vec2 at = place.xz + eye.xz;
  vec2 blur = fwidth(at);
  vec2 side = clamp((abs(fract(at / 2.0 + 0.25) - 0.5) - 0.25) * 4.0 / max(blur, 1e-6), -1.0, 1.0);
  return side.x * side.y * (1.0 - smoothstep(0.1, 0.6, max(blur.x, blur.y)));
}

// The share that shows through.
float through_fog() {
  float whole = view.w != 0.0 ? dot(place, view.xyz) : length(place);
  float far = max(whole - fog.x, 0.0);
  if (fog_kind == 1) return max(1.0 - far / (fog.y - fog.x), 0.0);
  float depth = fog.z * far;
  if (fog_kind == 3) depth *= depth;
  if (fog_kind == 4) {
    float rise = fog.w * far * (view.w != 0.0 ? view.y : place.y / whole);
    float last = fog.w * (from_fog.y + place.y);
    float mean = abs(rise) < 1e-3 ? 1.0 : (1.0 - exp(-abs(rise))) / abs(rise);
    depth *= exp(min(-min(last, last - rise), 60.0)) * mean;
  }
  return fog_kind == 0 ? 1.0 : exp(-depth);
}

void main() {
  vec3 flat_normal = cross(dFdx(drawn_place), dFdy(drawn_place));
  vec3 normal = normalize(given_normal == vec3(0.0) ? flat_normal : given_normal);
  if (surface != 0) normal = vec3(0.0, 1.0, 0.0);
  place = drawn_place;
  vec3 ray = view.w != 0.0 ? view.xyz : normalize(drawn_place);
  if (surface == 3) {
    vec3 from = drawn_place * view.w;
    place = from + ray * (ground.y - eye.y - from.y) / min(ray.y, -1e-5);
  }
  float pattern = check();
  if (surface == 3 && (ray.y > -1e-5 || ground.w == 0.0)) {
    result = vec4(exposure * sky(view.w != 0.0 ? 0.25 - 0.25 * own.z : ray.y), 1.0);
    return;
  }

  vec3 light = ambient * (0.8 + 0.2 * normal.y) + sun * (sunlight() * max(dot(normal, to_sun), 0.0));
  for (int i = 0; i < light_count; ++i) {
    vec3 to_light = (lights[2 * i].xyz - place) / lights[2 * i].w;
    float falloff = max(1.0 - dot(to_light, to_light), 0.0);
    float facing = dot(normal, to_light) / max(length(to_light), 1e-6);
    light += lights[2 * i + 1].rgb * (falloff * falloff * max(facing, 0.0));
  }
  float gamma = linear_target != 0 ? 2.2 : 1.0;
  if (surface != 0) light *= 1.0 + 0.025 * gamma * pattern;
  result = vec4(exposure * mix(fog_color, color * light, through_fog()), 1.0);
  if (surface == 0 || surface == 4) return;
  if (surface == 2 && own.y < ground.y) discard;
  float reach = distance(place.xz + eye.xz, ground.xz) / ground.w;
  if (has_sky != 0) {
    result.rgb = mix(exposure * sky(0.0), result.rgb, exp(-0.3 * reach));  // haze
    return;
  }
  result.a = pow(1.0 - smoothstep(0.1, 1.0, reach), gamma);
}
)";

const std::array<glm::vec3, 6> kGroundCorners = {
    {{-1, 0, 1}, {1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {1, 0, -1}, {-1, 0, -1}}};

bool is_ortho(const Camera& camera) { return camera.projection[2][3] == 0; }

// Such a view sees only the ground's edge.
bool is_side_view(const Camera& camera) {
  return is_ortho(camera) && std::abs(camera.orientation[2].y) < 1e-3F;
}

// It hides nothing from below.
bool sees_ground(const Camera& camera, const Ground& ground) {
  return is_ortho(camera) ? camera.orientation[2].y > 0 : camera.position.y >= ground.level;
}

// Takes the ground's corners to those of the view, `depth` before the camera: 1 with perspective.
glm::dmat4 across_view(const Camera& camera, double depth) {
  const glm::dmat3 axes = camera.orientation;
  return {glm::dvec4(axes[0] / double{camera.projection[0][0]}, 0), glm::dvec4(0),
          glm::dvec4(-axes[1] / double{camera.projection[1][1]}, 0),
          glm::dvec4(-axes[2] * depth, 1)};
}

}  // namespace

glm::vec3 in_target_terms(TargetKind target, const glm::vec3& color) {
  return target == TargetKind::Plain ? color : shading::to_linear(color);
}

BackdropView backdrop_view(TargetKind target, const Ambience& ambience, const Fog& fog,
                           float exposure) {
  // What is lit by both looks equally bright in either kind of target.
  const glm::vec3 shade = in_target_terms(target, ambience.ambient);
  BackdropView view = {
      .target = target,
      .lighting = {.ambient = shade,
                   .sun_color = in_target_terms(target, ambience.ambient + ambience.sun) - shade,
                   .sun_direction = ambience.sun_direction,
                   .shadows = true},
      .color = ambience.ground_color.value_or(glm::vec3(0.5F)),
      .triangle_color = ambience.scene_color,
      .fog = fog,
      .exposure = exposure};
  view.fog.color = in_target_terms(target, fog.color);
  if (ambience.zenith)
    view.sky = {fog.kind == FogKind::None ? ambience.background : fog.color, *ambience.zenith};
  return view;
}

Backdrop::Backdrop(GlLoader loader)
    : gl_(load_gl(loader)), program_(gl_, kVertexShader, kFragmentShader) {
  const gl::HostState host(gl_);
  program_.use();
  gl_.GenBuffers(1, &buffer_);
  gl_.BindBuffer(GL_ARRAY_BUFFER, buffer_);
  for (const GLuint attribute : {0U, 1U}) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer
    const auto* offset = reinterpret_cast<const void*>(attribute * sizeof(glm::vec3));
    gl_.EnableVertexAttribArray(attribute);
    gl_.VertexAttribPointer(attribute, 3, GL_FLOAT, GL_FALSE, 2 * sizeof(glm::vec3), offset);
  }
  set_solids({});
}

void Backdrop::set_solids(const Solids& solids) {
  std::vector<glm::vec3> all;
  for (const glm::vec3& corner : kGroundCorners) all.insert(all.end(), {corner, glm::vec3(0)});
  for (std::size_t corner = 0; corner < solids.corners.size(); ++corner)
    all.insert(all.end(), {solids.corners[corner], solids.normals[corner]});
  corners_ = static_cast<GLsizei>(solids.corners.size());
  const gl::HostState host(gl_);
  gl_.BindBuffer(GL_ARRAY_BUFFER, buffer_);
  gl_.BufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(all).size_bytes()), all.data(),
                 GL_STATIC_DRAW);
}

Backdrop::~Backdrop() { gl_.DeleteBuffers(1, &buffer_); }

void Backdrop::set_light(const Camera& camera, const BackdropView& view) const {
  program_.set("ambient", view.lighting.ambient);
  program_.set("sun", view.lighting.sun_color);
  program_.set("to_sun", -glm::normalize(view.lighting.sun_direction));
  program_.set("has_shadows", view.lighting.shadows && view.shadows.texture != 0 ? 1 : 0);
  program_.set("to_shadow_map",
               glm::mat4(glm::translate(view.shadows.world_to_map, camera.position)));
  gl_.ActiveTexture(GL_TEXTURE0);
  gl_.BindTexture(GL_TEXTURE_2D, view.shadows.texture);

  std::array<glm::vec4, 2 * kMostLights> lights{};
  const std::size_t count = std::min(view.lights.size(), kMostLights);
  for (std::size_t i = 0; i < count; ++i) {
    const PointLight& light = view.lights[i];
    lights[2 * i] = {glm::make_vec3(light.position.data()), light.radius};
    lights[2 * i + 1] = {
        in_target_terms(view.target, glm::make_vec3(light.color.data())) * light.intensity, 0};
  }
  program_.set("light_count", static_cast<int>(count));
  program_.set("lights", lights);
}

void Backdrop::set_fog(const Camera& camera, const Fog& fog) const {
  program_.set("fog_kind", static_cast<int>(fog.kind));
  program_.set("fog_color", fog.color);
  program_.set("fog", glm::vec4(fog.start, fog.end, fog.density, fog.falloff));
  program_.set("from_fog", glm::vec3(camera.position - glm::dvec3(0, fog.height, 0)));
}

void Backdrop::draw(const Camera& camera, const BackdropView& view) const {
  const gl::HostState host(gl_);
  gl::set_neutral_state(gl_);
  gl::set_blend_factors(gl_,
                        {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA});
  gl_.Enable(GL_DEPTH_TEST);
  gl_.DepthFunc(GL_LEQUAL);
  gl_.DepthMask(GL_TRUE);

  program_.use();
  program_.set("to_clip", clip_matrix(camera));
  program_.set("eye", glm::vec3(camera.position));
  program_.set("color", in_target_terms(view.target, view.color));
  program_.set("linear_target", view.target != TargetKind::Plain ? 1 : 0);
  program_.set("exposure", glm::vec3(view.exposure));
  set_light(camera, view);
  set_fog(camera, view.fog);
  program_.set("view", glm::vec4(-camera.orientation[2], is_ortho(camera) ? 1 : 0));
  program_.set("has_sky", view.sky ? 1 : 0);
  const bool has_floor = view.ground && sees_ground(camera, *view.ground) && !is_side_view(camera);
  const Ground floor = has_floor ? *view.ground : Ground{.radius = 0};
  program_.set("ground", glm::vec4(floor.center.x, floor.level, floor.center.z, floor.radius));
  program_.set("horizon", view.sky.value_or(Sky()).horizon);
  program_.set("zenith", view.sky.value_or(Sky()).zenith);
  if (view.ground) draw_ground(camera, *view.ground, view.lighting);

  gl_.Enable(GL_DEPTH_TEST);
  program_.set("sun", view.lighting.sun_color);
  // It is as far away as can be, and so is shaded only where the ground has not been.
  if (view.sky) draw_surface(Surface::Sky, across_view(camera, is_ortho(camera) ? 0 : 1));
  program_.set("color", in_target_terms(view.target, view.triangle_color));
  draw_surface(Surface::Triangles, glm::translate(glm::dmat4(1), -camera.position));
}

void Backdrop::draw_ground(const Camera& camera, const Ground& ground,
                           const Lighting& lighting) const {
  if (is_side_view(camera)) {
    // The view from the ground's level down, before all else.
    glm::dmat4 edge = across_view(camera, 0.99 / camera.projection[2][2]);
    const double top = std::min(ground.level - camera.position.y, -edge[2].y);
    edge[3].y = top + edge[2].y;
    draw_surface(Surface::Edge, edge);
    return;
  }
  if (!sees_ground(camera, ground)) return;
  const glm::dvec3 center(ground.center.x, ground.level, ground.center.z);
  const glm::dmat4 from_center = glm::translate(glm::dmat4(1), center - camera.position);
  draw_surface(Surface::Ground, glm::scale(from_center, glm::dvec3(ground.radius)));

  // The triangles' shadows are the triangles again, pressed flat along the sun's rays.
  if (!lighting.shadows || !(lighting.sun_direction.y < 0)) return;
  glm::dmat4 flatten(1);
  flatten[1] -= glm::dvec4(lighting.sun_direction / lighting.sun_direction.y, 0);
  gl_.Disable(GL_DEPTH_TEST);
  program_.set("sun", glm::vec3(0));
  draw_surface(Surface::Shadows, glm::translate(from_center * flatten, -center));
}

void Backdrop::draw_surface(Surface surface, const glm::dmat4& to_place) const {
  program_.set("surface", static_cast<int>(surface));
  program_.set("to_place", glm::mat4(to_place));
  if (surface != Surface::Triangles && surface != Surface::Shadows) {
    gl_.DrawArraysInstanced(GL_TRIANGLES, 0, kGroundCorners.size(), 1);
  } else {
    gl_.DrawArraysInstanced(GL_TRIANGLES, kGroundCorners.size(), corners_, 1);
  }
}

}  // namespace mote::tools
