// The game's fog and its sun's shadows.
#include "render_gl/src/shaders/parts.hpp"

namespace mote::gl {

const char* const kLookShader = R"(
#if HAS_FOG
// The share of a surface that shows.
float through_fog(vec3 place) {
  const float kLinear = 1.0, kSquared = 3.0, kHeight = 4.0;
  float kind = fog[1].x, density = fog[1].z, falloff = fog[1].w;
  float depth = -dot(place, axes[2]);
  float whole = is_flat_view() || fog[2].y != 0.0 ? depth : length(place);
  float inside = max(whole - fog[1].y, 0.0);
  float thickness = min(density * inside, 1e9);
  if (kind == kHeight) {
    float rise = (is_flat_view() ? -axes[2].y : place.y / max(whole, 1e-20)) * inside;
    float lowest = fog[2].x + place.y - max(rise, 0.0), span = falloff * abs(rise);
    // The mean of exp(-x) from 0 to `span`.
    float mean = span > 0.01 ? (1.0 - exp(-span)) / span : 1.0 - 0.5 * span;
    thickness *= exp(min(-falloff * lowest, 60.0)) * mean;
  }
  float through = kind == kLinear ? 1.0 - thickness : exp(kind == kSquared ? -thickness * thickness : -thickness);
  return max(through, 1.0 - fog[0].w);
}
#endif

#if SUN_MAP != 0
// Every pixel must call it: an array of depths has no `textureLod`, and stated gradients are slow on
// phones, so the read takes derivatives.
float through_scene(vec3 place, bool is_lit) {
  vec3 found = vec3(0.0);
  vec4 tile = vec4(0.0, 0.0, 1.0, 1.0);
  vec2 own = vec2(-1.0);
  for (int i = is_lit ? cascade_count - 1 : -1; i >= 0; --i) {
    vec4 mapped = to_cascades[i] * vec4(place, 1.0), box = cascades[2 * i];
    vec3 at = mapped.xyz / mapped.w;
    if (mapped.w > 0.0 && at == clamp(at, vec3(box.xy, 0.0), vec3(box.zw, 1.0))) {
      found = at;
      tile = box;
      own = cascades[2 * i + 1].xy;
    }
  }
  // Filtering takes nothing from the next tile.
  vec2 margin = 0.5 / vec2(textureSize(sun_map, 0).xy);
  vec2 uv = min(max(found.xy, tile.xy + margin), tile.zw - margin);
  float depth = clamp(found.z + own.y, 0.0, 1.0);
#if SUN_MAP == 1
  float lit = textureLod(sun_map, vec3(uv, depth), 0.0);
#else
  float lit = texture(sun_map, vec4(uv, own.x, depth));
#endif
  return own.x < 0.0 ? 1.0 : lit;
}
#else
float through_scene(vec3 place, bool is_lit) { return 1.0; }
#endif
)";

}  // namespace mote::gl
