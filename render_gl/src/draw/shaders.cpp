#include "render_gl/src/draw/shaders.hpp"

namespace mote::gl {

const char* const kCommonShader = R"(
precision highp float;
precision highp int;
precision highp sampler2D;

#define BILLBOARD 0
#define QUAD 1
#define MESH 2
#define STRIP 3
const int kAlpha = 0, kAdditive = 1, kPremultiplied = 2, kSubtractive = 3, kMultiply = 4, kCustom = 5;

// A sampler in an array can be picked only by a constant.
#if KIND == BILLBOARD
uniform sampler2D images[1];
#define WITH_IMAGE(slot, USE) return USE(images[0]);
#else
uniform sampler2D images[8];
#define EITHER(slot, n, USE) { if (slot == n) return USE(images[n]); return USE(images[n + 1]); }
#define WITH_IMAGE(slot, USE) if (slot < 2) EITHER(slot, 0, USE) if (slot < 4) EITHER(slot, 2, USE) if (slot < 6) EITHER(slot, 4, USE) EITHER(slot, 6, USE)
#endif

uniform vec3 axes[3];  // the camera's right, up and backward
uniform mat4 projection;
uniform vec4 depths;  // the nearest and farthest to draw
uniform int linear_target;

LINK vec3 place;   // from the camera
LINK vec2 local;   // in the tile
LINK vec4 tint;
LINK vec4 normal;  // of a quad, the part that lies in its plane; then how lit it is
LINK float share;
flat LINK vec4 left_side;   // the region's top and bottom corners
flat LINK vec4 right_side;
flat LINK vec4 tiles;       // column and row of the tile, and of the next
flat LINK vec4 tiling;      // a tile's size in the region, and half a texel in the tile
flat LINK vec4 settings[SETTING_TEXELS];  // the fade to the next tile, then each `setting_NAME`
flat LINK ivec4 modes;      // slot, blend, premultiplied, linear

bool in_depth_range(vec3 point) {
  float depth = -dot(point, axes[2]);
  return depth >= depths.x && depth < depths.y;
}

vec3 to_linear(vec3 color) {
  vec3 curved = mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
  return mix(curved, color, step(1.0, color));
}

vec3 unit(vec3 vector) { return vector * inversesqrt(max(dot(vector, vector), 1e-30)); }
)";

const char* const kVertexShader = R"(
layout(location = 0) in vec4 position;  // and a billboard's size
layout(location = 1) in vec4 color;
#if KIND != BILLBOARD
layout(location = 2) in uvec4 paint;  // material, lit and fade, tile, next tile
layout(location = 3) in vec3 first;   // axes, or a strip's uv and weight
#endif
#if KIND == QUAD || KIND == MESH
layout(location = 4) in vec3 second;
#endif
#if KIND == MESH
layout(location = 5) in vec3 third;
layout(location = 6) in vec3 mesh_position;
layout(location = 7) in vec3 mesh_normal;
layout(location = 8) in vec2 mesh_uv;
#endif

uniform sampler2D materials;
uniform int block_material;
uniform int slots[8];  // the frame's number for the texture in each

#define SIZE_OF(image) vec2(textureSize(image, 0))
vec2 image_size(int slot) { WITH_IMAGE(slot, SIZE_OF) }

void pass_on_material(int index, ivec2 numbers, float fade) {
  ivec2 at = ivec2(index % 64 * (4 + SETTING_TEXELS), index / 64);
  left_side = texelFetch(materials, at, 0);
  right_side = texelFetch(materials, at + ivec2(1, 0), 0);
  vec4 region = texelFetch(materials, at + ivec2(2, 0), 0);
  int slot = 0;
  for (int i = 7; i > 0; --i) if (slots[i] == int(region.w)) slot = i;
  modes = ivec4(slot, texelFetch(materials, at + ivec2(3, 0), 0).xyz);

  int columns = int(region.x);
  tiles = vec4(numbers % columns, numbers / columns).xzyw;
  vec2 size = image_size(slot) / 2.0;
  vec2 across = (right_side.xy + right_side.zw - left_side.xy - left_side.zw) * size;
  vec2 down = (left_side.zw + right_side.zw - left_side.xy - right_side.xy) * size;
  tiling = vec4(1.0 / region.xy, 0.5 / max(vec2(length(across), length(down)) / region.xy, 1.0));
  for (int i = 0; i < SETTING_TEXELS; ++i) settings[i] = texelFetch(materials, at + ivec2(4 + i, 0), 0);
  settings[0].x = fade;
}

void main() {
#if KIND == BILLBOARD
  pass_on_material(block_material, ivec2(0), 0.0);
  normal = vec4(0.0);
#else
  pass_on_material(int(paint.x), ivec2(paint.zw), float(paint.y >> 8) / 255.0);
  normal = vec4(0.0, 0.0, 0.0, float(paint.y & 255u) / 255.0);
#endif
  tint = vec4(linear_target != 0 ? to_linear(color.rgb) : color.rgb, color.a);
  share = 1.0;
  place = position.xyz;

  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  local = vec2(0.5, -0.5) * corner + 0.5;
#if KIND == BILLBOARD
  place += (axes[0] * corner.x + axes[1] * corner.y) * (0.5 * position.w);
#elif KIND == QUAD
  place += first * corner.x + second * corner.y;
  normal.xyz = unit(first) * corner.x + unit(second) * corner.y;
#elif KIND == MESH
  place += mat3(first, second, third) * mesh_position;
  normal.xyz = unit(mat3(cross(second, third), cross(third, first), cross(first, second)) * mesh_normal);
  local = mesh_uv;
#else
  local = first.xy;
  share = first.z;
#endif
  gl_Position = projection * vec4(place * mat3(axes[0], axes[1], axes[2]), 1.0);
#if KIND != STRIP
  if (!in_depth_range(position.xyz)) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
#endif
}
)";

const char* const kFragmentShader = R"(
uniform int fades_color;  // a custom blend that ignores the fragment's alpha
uniform int depth_mode;   // 0 with no scene depth, 1 if clip depth is from -1, 2 if from 0
uniform sampler2D scene_depth;
uniform mat4 unprojection;
uniform int shadow_mode;  // 0 with no map, 1 to read it, 2 to draw it
uniform sampler2D shadow_map;
uniform mat4 to_shadow_map;
uniform vec3 sky[3];  // ambient, the sun's colour, the way to the sun
uniform int light_count;
uniform vec4 lights[16];  // for each, its position and radius, then its colour

layout(location = 0) out vec4 result;

vec2 uv_dx, uv_dy;

vec2 uv_at(vec2 tile, vec2 inside) {
  vec2 at = (tile + inside) * tiling.xy;
  vec4 column = mix(left_side, right_side, at.x);
  return mix(column.xy, column.zw, at.y);
}

#define SAMPLE(image) textureGrad(image, uv, uv_dx, uv_dy)
vec4 sample_at(vec2 uv) { WITH_IMAGE(modes.x, SAMPLE) }

vec3 to_srgb(vec3 color) {
  vec3 curved = mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
  return mix(curved, color, step(1.0, color));
}

// In the target's terms, and premultiplied unless the blend is custom.
vec4 texel_of(vec2 tile, vec2 inside) {
  vec4 texel = sample_at(uv_at(tile, inside));
  bool premultiplied = modes.z != 0;
  if (modes.w != linear_target) {
    float scale = premultiplied ? max(max(max(texel.r, texel.g), max(texel.b, texel.a)), 1e-6) : 1.0;
    texel.rgb = scale * (linear_target != 0 ? to_linear(texel.rgb / scale) : to_srgb(texel.rgb / scale));
  }
  if (premultiplied == (modes.y == kCustom)) texel.rgb *= premultiplied ? 1.0 / max(texel.a, 1e-6) : texel.a;
  return texel;
}

float sunlight() {
  vec3 at = (to_shadow_map * vec4(place, 1.0)).xyz;
  if (shadow_mode != 1 || at.xy != clamp(at.xy, 0.0, 1.0)) return 1.0;
  vec4 through = textureLod(shadow_map, at.xy, 0.0);
  return 1.0 + dot(through - vec4(1.0, through.rgb), clamp(4.0 * at.z - vec4(0.0, 1.0, 2.0, 3.0), 0.0, 1.0));
}

// Light wraps round a puff, and stops at a solid's edge.
float facing(vec3 surface, vec3 to_light) {
#if KIND == MESH
  return max(dot(surface, to_light), 0.0);
#else
  return (2.0 + dot(surface, to_light)) / 3.0;
#endif
}

vec3 light() {
#if KIND == MESH
  vec3 surface = unit(gl_FrontFacing ? normal.xyz : -normal.xyz);
#else
  vec3 to_eye = projection[2][3] == 0.0 ? axes[2] : -unit(place);
  vec3 surface = unit(normal.xyz + to_eye * sqrt(max(1.0 - dot(normal.xyz, normal.xyz), 0.0)));
#endif
  vec3 sum = sky[0] + sky[1] * (sunlight() * facing(surface, sky[2]));
  for (int i = 0; i < light_count; ++i) {
    vec3 to_light = (lights[2 * i].xyz - place) / lights[2 * i].w;
    float falloff = max(1.0 - dot(to_light, to_light), 0.0);
    sum += lights[2 * i + 1].rgb * (falloff * falloff * facing(surface, unit(to_light)));
  }
  return sum;
}

float softening() {
  vec4 seen = vec4(place * mat3(axes[0], axes[1], axes[2]), 1.0);
  vec4 clip = projection * seen;
  float stored = (texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r - gl_DepthRange.near) / gl_DepthRange.diff;
  vec4 scene = unprojection * vec4(clip.xy / clip.w, depth_mode == 2 ? stored : 2.0 * stored - 1.0, 1.0);
  return clamp((seen.z - scene.z / max(abs(scene.w), 1e-20)) / setting_softness, 0.0, 1.0);
}

// A beam's sheets each multiply what is behind them, and together they must give `factor`.
vec3 of_one_sheet(vec3 factor) {
#if KIND == STRIP
  return pow(max(factor, 0.0), vec3(share));
#else
  return factor;
#endif
}

// `amount` fades the fragment towards having no effect.
vec4 blended(vec3 color, float texel_alpha, float amount) {
  float alpha = tint.a * texel_alpha * amount;
  int blend = modes.y;
  if (blend == kSubtractive) return vec4(1.0 - of_one_sheet(1.0 - min(color, 1.0) * amount), alpha);
  if (blend == kMultiply) return vec4(of_one_sheet(1.0 + (color - texel_alpha) * amount), alpha);
#if KIND == STRIP
  // A beam's sheets, one over another, cover as much as one alone.
  bool covers = (blend == kAlpha || blend == kPremultiplied) && alpha > 1e-3;
  float part = covers ? (1.0 - pow(max(1.0 - alpha, 0.0), share)) / alpha : share;
  amount *= part;
  alpha *= part;
#endif
  if (blend == kAlpha) return vec4(color * (tint.a * amount), alpha);
  if (blend == kAdditive) return vec4(color * (tint.a * amount), 0.0);
  if (blend == kPremultiplied) return vec4(color * amount, alpha);
  return vec4(fades_color != 0 ? color * amount : color, alpha);
}

void main() {
  vec2 unheld = uv_at(tiles.xy, local);
  uv_dx = dFdx(unheld);
  uv_dy = dFdy(unheld);
  vec2 inside = local;
#if KIND == STRIP
  if (!in_depth_range(place)) discard;
  inside.x = fract(inside.x);
#elif KIND == MESH
  inside = fract(inside);
#endif
  inside = clamp(inside, tiling.zw, 1.0 - tiling.zw);  // so that no other tile bleeds in
  vec4 texel = texel_of(tiles.xy, inside);
  vec3 color = tint.rgb;
#if KIND != BILLBOARD
  if (settings[0].x > 0.0) texel = mix(texel, texel_of(tiles.zw, inside), settings[0].x);
  if (normal.w > 0.0 && shadow_mode != 2) color *= mix(vec3(1.0), light(), normal.w);
#endif
  if (shadow_mode == 2) {
    float quarters = 4.0 * (to_shadow_map * vec4(place, 1.0)).z;
    vec3 reached = clamp(2.0 * (vec3(1.0, 2.0, 3.0) - quarters) + 0.5, 0.0, 1.0);
    result = vec4(reached, 1.0) * (tint.a * texel.a * share);
    return;
  }
  float amount = 1.0;
  if (depth_mode != 0 && setting_softness > 0.0) amount = softening();
  result = blended(color * texel.rgb, texel.a, amount);
}
)";

}  // namespace mote::gl
