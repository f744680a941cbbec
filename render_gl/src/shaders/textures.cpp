// Reads images. Every sampler repeats, so wrapping and the choice of level are done here: that
// keeps a tile from its neighbours at every level, and lets ops that differ in them share a call.
#include "render_gl/src/shaders/parts.hpp"

namespace mote::gl {

const char* const kTexturesShader = R"(
const int kClamp = 0, kRepeat = 1, kMirror = 2;
// As ImageFlag.
const int kIsPremultiplied = 1, kIsLinear = 2, kIsSharp = 4, kHasOneLevel = 8, kMayFringe = 16, kIsUnweighted = 32;

// A sampler in an array can be picked only by a constant.
#if KIND == BILLBOARD
uniform sampler2D images[1];
#define WITH_IMAGE(slot, USE) return USE(images[0]);
#else
uniform sampler2D images[8];
#define EITHER(slot, n, USE) { if (slot == n) return USE(images[n]); return USE(images[n + 1]); }
#define WITH_IMAGE(slot, USE) if (slot < 2) EITHER(slot, 0, USE) if (slot < 4) EITHER(slot, 2, USE) if (slot < 6) EITHER(slot, 4, USE) EITHER(slot, 6, USE)
#endif
uniform ivec2 slots[8];  // the frame's number for the texture in each, and its flags
uniform sampler2D materials;

MATERIAL_LINK vec4 left_side;  // the region's top and bottom corners
MATERIAL_LINK vec4 right_side;
MATERIAL_LINK vec4 tiles;   // column and row of the tile, and of the next
MATERIAL_LINK vec4 tiling;  // a tile's size in the region, and the image's in texels
MATERIAL_LINK vec4 settings[SETTING_TEXELS];  // the fade to the next tile, then each `setting_NAME`
MATERIAL_LINK ivec4 modes;  // slot, blend, flags, and two bits each for the wraps of u, v and the image

#define SIZE_OF(image) vec2(textureSize(image, 0))
vec2 image_size(int slot) { WITH_IMAGE(slot, SIZE_OF) }
#define SAMPLE(image) textureLod(image, uv, level)
vec4 sample_at(int slot, vec2 uv, float level) { WITH_IMAGE(slot, SAMPLE) }

#if IN_VERTEX || !LINKS_MATERIAL
// Of a material, lit and fade, a tile and the next.
void look_up_material(uvec4 paint) {
  int index = int(paint.x);
  ivec2 at = ivec2(index % 64 * (4 + SETTING_TEXELS), index / 64);
  left_side = texelFetch(materials, at, 0);
  right_side = texelFetch(materials, at + ivec2(1, 0), 0);
  vec4 region = texelFetch(materials, at + ivec2(2, 0), 0);
  ivec2 found = ivec2(0, slots[0].y);
  for (int i = 7; i > 0; --i) if (slots[i].x == int(region.w)) found = ivec2(i, slots[i].y);
  ivec4 own = ivec4(texelFetch(materials, at + ivec2(3, 0), 0));
  modes = ivec4(found.x, own.x, found.y | own.y, own.z);

  int columns = int(region.x);
  tiles = vec4(ivec2(paint.zw) % columns, ivec2(paint.zw) / columns).xzyw;
  tiling = vec4(1.0 / region.xy, image_size(found.x));
  for (int i = 0; i < SETTING_TEXELS; ++i) settings[i] = texelFetch(materials, at + ivec2(4 + i, 0), 0);
  settings[0].x = float(paint.y >> 8) / 255.0;
}
#endif

// Its light is `color` times `weight`, which is its alpha unless a premultiplied image glows.
struct Texel {
  vec3 color;
  float alpha;
  float weight;
};

vec2 wrapped(vec2 at, ivec2 wrap) {
  vec2 repeated = mix(fract(at), 1.0 - abs(mod(at, 2.0) - 1.0), equal(wrap, ivec2(kMirror)));
  return mix(repeated, clamp(at, 0.0, 1.0), equal(wrap, ivec2(kClamp)));
}

// The most that a coordinate is taken to change between pixels. A decal's jumps at a silhouette.
float longest_step = 1e30;

// From pixel to pixel, across and then up. A program's jump of a whole tile, as from `fract`, is none.
vec4 steps_of(vec2 at) {
#if IN_VERTEX
  return vec4(0.0);
#else
  vec4 steps = vec4(dFdx(at), dFdy(at));
#if HAS_PROGRAM
  steps -= sign(steps) * step(abs(abs(steps) - 1.0), vec4(0.2));
#endif
  return clamp(steps, -longest_step, longest_step);
#endif
}

float level_for(vec2 texels_across, vec2 texels_up) {
  return 0.5 * log2(max(max(dot(texels_across, texels_across), dot(texels_up, texels_up)), 1.0));
}

// Coarser levels take no texel from outside `box`, except along an axis that is `seamless`.
Texel read_image(int slot, int flags, vec2 size, vec2 uv, float level, vec4 box, bvec2 seamless, bool as_linear) {
  bool sharp = (flags & kIsSharp) != 0;
  if (sharp || (flags & kHasOneLevel) != 0) level = 0.0;
  level = min(level, floor(log2(max(size.x, size.y))));
  // GL weighs texels by distance alone, so one that is clear would lend its colour. Then the four
  // of each level are read apart.
  int corners = (flags & kMayFringe) != 0 && !sharp ? 4 : 1;
  int taps = fract(level) > 0.0 ? 2 * corners : corners;
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int tap = 0; tap < taps; ++tap) {
    bool coarser = tap >= corners;
    float own_level = floor(level) + (coarser ? 1.0 : 0.0);
    float share = coarser ? fract(level) : 1.0 - fract(level);
    vec2 count = max(floor(size * exp2(-own_level) + 0.001), 1.0);
    vec2 at = uv * count;
    if (own_level > 0.0) {
      vec2 held = min(max(at, ceil(box.xy * count - 0.01) + 0.5), floor(box.zw * count + 0.01) - 0.5);
      at = mix(held, at, seamless);
    }
    if (sharp) at = floor(at) + 0.5;
    if (corners == 4) {
      vec2 corner = floor(at - 0.5) + vec2(tap & 1, tap >> 1 & 1) + 0.5;
      vec2 nearness = 1.0 - abs(at - corner);
      share *= nearness.x * nearness.y;
      at = corner;
    }
    vec4 texel = sample_at(slot, at / count, own_level);
    float weight = corners == 4 ? share * (texel.a + 1e-5) : share;
    sum += vec4(texel.rgb * weight, texel.a * share);
    total += weight;
  }
  Texel texel = Texel(sum.rgb / total, sum.a, sum.a);
  if ((flags & kIsPremultiplied) != 0) {
    texel.weight = max(max(max(sum.r, sum.g), max(sum.b, sum.a)), 1e-6);
    texel.color /= texel.weight;
  }
  if (((flags & kIsLinear) != 0) != as_linear) texel.color = as_linear ? to_linear(texel.color) : to_srgb(texel.color);
  return texel;
}

vec4 straight(Texel texel) {
  return vec4(texel.weight > texel.alpha ? texel.color * (texel.weight / max(texel.alpha, 1e-6)) : texel.color, texel.alpha);
}

// `which` is 1 for the tile, 2 for the next, and 0 for the fade between them.
Texel read_tile(vec2 at, int which, bool as_linear) {
  vec4 steps = steps_of(at);
  vec2 size = tiling.zw;
  ivec2 wrap = ivec2(modes.w, modes.w >> 2) & 3;
  int image_wrap = modes.w >> 4;
  float fade = KIND == BILLBOARD || which == 1 ? 0.0 : which == 2 ? 1.0 : settings[0].x;
  vec3 color = vec3(0.0);
  vec3 sums = vec3(0.0);  // alpha, weight, and what the colours were weighed by
  for (int turn = fade < 1.0 ? 0 : 1; turn < (fade > 0.0 ? 2 : 1); ++turn) {
    vec2 first = (turn == 0 ? tiles.xy : tiles.zw) * tiling.xy;
    vec4 left = mix(left_side, right_side, first.x);
    vec4 right = mix(left_side, right_side, first.x + tiling.x);
    vec4 top = mix(vec4(left.xy, right.xy), vec4(left.zw, right.zw), first.y);
    vec4 bottom = mix(vec4(left.xy, right.xy), vec4(left.zw, right.zw), first.y + tiling.y);
    vec2 across = (top.zw + bottom.zw - top.xy - bottom.xy) / 2.0;
    vec2 down = (bottom.xy + bottom.zw - top.xy - top.zw) / 2.0;
    vec4 box = vec4(min(min(top.xy, top.zw), min(bottom.xy, bottom.zw)), max(max(top.xy, top.zw), max(bottom.xy, bottom.zw)));

    bvec2 seamless = bvec2(wrap.x == kRepeat && abs(across.x) == 1.0, wrap.y == kRepeat && abs(down.y) == 1.0);
    vec2 margin = mix(0.5 / max(vec2(length(across * size), length(down * size)), 1.0), vec2(0.0), seamless);
    vec2 inside = clamp(wrapped(at, wrap), margin, 1.0 - margin);
    vec4 row = mix(top, bottom, inside.y);
    vec2 uv = mix(row.xy, row.zw, inside.x);

    float level = level_for((across * steps.x + down * steps.y) * size, (across * steps.z + down * steps.w) * size);
    if (image_wrap != kRepeat && (min(box.x, box.y) < 0.0 || max(box.z, box.w) > 1.0)) {
      uv = clamp(wrapped(uv, ivec2(image_wrap)), 0.5 / size, 1.0 - 0.5 / size);
      box = vec4(0.0, 0.0, 1.0, 1.0);
    }
    // A part of the image keeps four texels a side.
    vec2 room = mix((box.zw - box.xy) * size, vec2(1e9), greaterThan(box.zw - box.xy, vec2(0.9999)));
    level = min(level, floor(log2(max(min(room.x, room.y) / 3.99, 1.0))));

    Texel texel = read_image(modes.x, modes.z, size, uv, level, box, seamless, as_linear);
    float share = turn == 0 ? 1.0 - fade : fade;
    float weight = (modes.z & kIsUnweighted) != 0 ? share : share * (texel.weight + 1e-5);
    color += texel.color * weight;
    sums += vec3(texel.alpha * share, texel.weight * share, weight);
  }
  return Texel(color / sums.z, sums.x, sums.y);
}

// One of a program's own.
vec4 read_texture(int slot, vec2 at, int wrap, int flags) {
  vec2 size = image_size(slot);
  vec4 steps = steps_of(at) * size.xyxy;
  vec2 uv = wrap == kRepeat ? fract(at) : clamp(wrapped(at, ivec2(wrap)), 0.5 / size, 1.0 - 0.5 / size);
  return straight(read_image(slot, slots[slot].y | flags, size, uv, level_for(steps.xy, steps.zw),
                             vec4(0.0, 0.0, 1.0, 1.0), bvec2(wrap == kRepeat), false));
}
)";

}  // namespace mote::gl
