#include "render_gl/src/gl/state_lists.hpp"

#include <algorithm>
#include <iterator>

namespace mote::gl {
namespace {

// glcorearb.h lacks the names that are given here by number.

std::vector<GLenum> list_switches(const Context& context, GLint clip_distances) {
  std::vector<GLenum> list = {
      GL_SCISSOR_TEST,       GL_STENCIL_TEST,    GL_DEPTH_TEST,
      GL_CULL_FACE,          GL_DITHER,          GL_POLYGON_OFFSET_FILL,
      GL_RASTERIZER_DISCARD, GL_SAMPLE_COVERAGE, GL_SAMPLE_ALPHA_TO_COVERAGE};
  const auto add = [&](bool exists, std::initializer_list<GLenum> names) {
    if (exists) std::ranges::copy(names, std::back_inserter(list));
  };
  add(!context.es, {GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_PRIMITIVE_RESTART});
  add(!context.es || context.has("GL_EXT_multisample_compatibility"), {GL_SAMPLE_ALPHA_TO_ONE});
  add(has_srgb_switch(context), {GL_FRAMEBUFFER_SRGB});
  add(!context.es || context.has("GL_EXT_depth_clamp"), {GL_DEPTH_CLAMP});
  add(context.since(32, 31), {GL_SAMPLE_MASK});
  add(context.since(40, 32) || context.has("GL_ARB_sample_shading") ||
          context.has("GL_OES_sample_shading"),
      {GL_SAMPLE_SHADING});
  add(context.has("GL_EXT_depth_bounds_test"), {0x8890});
  add(context.has("GL_NV_conservative_raster"), {GL_CONSERVATIVE_RASTERIZATION_NV});
  add(context.has("GL_INTEL_conservative_rasterization"), {GL_CONSERVATIVE_RASTERIZATION_INTEL});
  add(context.has("GL_INTEL_blackhole_render"), {GL_BLACKHOLE_RENDER_INTEL});
  // ALPHA_TEST and POLYGON_STIPPLE. Shaders take the place of fog, lighting and texture stages.
  add(context.compatibility, {0x0BC0, 0x0B42});
  // What uploads would pass through: three colour tables, two filters, HISTOGRAM and MINMAX.
  add(has_imaging(context), {0x80D0, 0x80D1, 0x80D2, 0x8011, 0x8012, 0x8024, 0x802E});
  for (GLint plane = 0; plane < std::min(clip_distances, 32); ++plane)
    list.push_back(GL_CLIP_DISTANCE0 + plane);
  return list;
}

std::vector<GLenum> list_unpacking(const Context& context) {
  std::vector<GLenum> list = {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
                              GL_UNPACK_SKIP_PIXELS};
  if (!context.es) list.push_back(GL_UNPACK_SWAP_BYTES);
  // UNPACK_FLIP_Y_WEBGL and UNPACK_PREMULTIPLY_ALPHA_WEBGL.
  for (GLenum name = 0x9240; context.web && name <= 0x9241; ++name) list.push_back(name);
  // With UNPACK_CLIENT_STORAGE_APPLE, GL would go on reading pixels that have been freed.
  if (context.compatibility && context.has("GL_APPLE_client_storage")) list.push_back(0x85B2);
  return list;
}

std::vector<PixelTransfer> list_transfers(const Context& context) {
  if (!context.compatibility) return {};
  // MAP_COLOR, and then the scale and the bias of red, green, blue and alpha.
  std::vector<PixelTransfer> list = {{0x0D10, 0}, {0x0D14, 1}, {0x0D15, 0},
                                     {0x0D18, 1}, {0x0D19, 0}, {0x0D1A, 1},
                                     {0x0D1B, 0}, {0x0D1C, 1}, {0x0D1D, 0}};
  if (!has_imaging(context)) return list;
  // POST_CONVOLUTION_RED_SCALE and POST_COLOR_MATRIX_RED_SCALE start four scales and four biases.
  for (const GLenum first : {0x801C, 0x80B4}) {
    for (GLenum part = 0; part < 8; ++part) list.push_back({first + part, part < 4 ? 1.0F : 0.0F});
  }
  return list;
}

}  // namespace

bool has_clip_distances(const Context& context) {
  return !context.es || std::ranges::any_of(
                            std::initializer_list<const char*>{
                                "GL_EXT_clip_cull_distance", "GL_APPLE_clip_distance",
                                "GL_ANGLE_clip_cull_distance", "GL_WEBGL_clip_cull_distance"},
                            [&](const char* name) { return context.has(name); });
}

bool has_srgb_switch(const Context& context) {
  return !context.es || context.has("GL_EXT_sRGB_write_control");
}

bool has_imaging(const Context& context) {
  return context.compatibility && context.has("GL_ARB_imaging");
}

StateLists list_state(const Context& context, GLint clip_distances) {
  return {list_switches(context, clip_distances), list_unpacking(context), list_transfers(context)};
}

}  // namespace mote::gl
