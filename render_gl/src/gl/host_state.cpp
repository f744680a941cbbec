#include "render_gl/src/gl/host_state.hpp"

namespace mote::gl {
namespace {

// The renderer draws with all of these off, but for those that it then turns on.
constexpr auto kSwitches = std::to_array<GLenum>(
    {GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_DEPTH_TEST, GL_CULL_FACE, GL_DITHER,
     GL_POLYGON_OFFSET_FILL, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE,
     // OpenGL ES 3.0 has none of the rest.
     GL_FRAMEBUFFER_SRGB, GL_COLOR_LOGIC_OP, GL_DEPTH_CLAMP, GL_POLYGON_SMOOTH,
     GL_PRIMITIVE_RESTART, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_MASK, GL_CLIP_DISTANCE0,
     GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3, GL_CLIP_DISTANCE4, GL_CLIP_DISTANCE5,
     GL_CLIP_DISTANCE6, GL_CLIP_DISTANCE7});
constexpr std::size_t kMaskingSwitches = 2;  // these count from the first
constexpr std::size_t kEsSwitches = 9;

std::span<const GLenum> switches(const Api& gl) {
  return std::span(kSwitches).first(gl.es ? kEsSwitches : kSwitches.size());
}

constexpr auto kUnpacking =
    std::to_array<GLenum>({GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
                           GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SWAP_BYTES});

std::span<const GLenum> unpacking(const Api& gl) {
  return std::span(kUnpacking).first(kUnpacking.size() - (gl.es ? 1 : 0));  // ES swaps no bytes
}

// Where GL allows, the other draw buffers keep their own settings.
void set_blending(const Api& gl, bool on, GLenum equation_rgb, GLenum equation_alpha) {
  if (gl.Enablei != nullptr) {
    (on ? gl.Enablei : gl.Disablei)(GL_BLEND, 0);
  } else {
    (on ? gl.Enable : gl.Disable)(GL_BLEND);
  }
  // The separate forms refuse the equations of KHR_blend_equation_advanced.
  if (equation_rgb == equation_alpha) {
    gl.BlendEquationi != nullptr ? gl.BlendEquationi(0, equation_rgb)
                                 : gl.BlendEquation(equation_rgb);
  } else if (gl.BlendEquationSeparatei != nullptr) {
    gl.BlendEquationSeparatei(0, equation_rgb, equation_alpha);
  } else {
    gl.BlendEquationSeparate(equation_rgb, equation_alpha);
  }
}

void set_color_mask(const Api& gl, GLuint buffer, const std::array<GLboolean, 4>& mask) {
  if (gl.ColorMaski != nullptr) {
    gl.ColorMaski(buffer, mask[0], mask[1], mask[2], mask[3]);
  } else {
    gl.ColorMask(mask[0], mask[1], mask[2], mask[3]);
  }
}

}  // namespace

void set_blend_equation(const Api& gl, GLenum for_color) {
  set_blending(gl, true, for_color, GL_FUNC_ADD);
}

void set_blend_factors(const Api& gl, const BlendFactors& factors) {
  if (gl.BlendFuncSeparatei != nullptr) {
    gl.BlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
  } else {
    gl.BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
  }
}

void set_neutral_state(const Api& gl, Masking masking) {
  const std::size_t kept = masking == Masking::AsItIs ? kMaskingSwitches : 0;
  for (const GLenum name : switches(gl).subspan(kept)) gl.Disable(name);
  for (const GLenum name : unpacking(gl)) gl.PixelStorei(name, name == GL_UNPACK_ALIGNMENT ? 1 : 0);
  gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  set_blending(gl, true, GL_FUNC_ADD, GL_FUNC_ADD);
  for (GLuint buffer = 0; buffer < gl.draw_buffers; ++buffer) {
    const GLboolean on = buffer == 0 ? GL_TRUE : GL_FALSE;  // the shaders have one output
    set_color_mask(gl, buffer, {on, on, on, on});
  }
  gl.DepthMask(GL_FALSE);
  if (!gl.es) {
    gl.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl.ProvokingVertex(GL_LAST_VERTEX_CONVENTION);
  }
  for (GLuint unit = 0; unit < kTextureUnits; ++unit) gl.BindSampler(unit, 0);
  gl.ActiveTexture(GL_TEXTURE0);
}

HostState::HostState(const Api& gl)
    : gl_(gl),
      factors_{static_cast<GLenum>(gl.integer(GL_BLEND_SRC_RGB)),
               static_cast<GLenum>(gl.integer(GL_BLEND_DST_RGB)),
               static_cast<GLenum>(gl.integer(GL_BLEND_SRC_ALPHA)),
               static_cast<GLenum>(gl.integer(GL_BLEND_DST_ALPHA))},
      equation_rgb_(gl.integer(GL_BLEND_EQUATION_RGB)),
      equation_alpha_(gl.integer(GL_BLEND_EQUATION_ALPHA)),
      blending_(gl.integer(GL_BLEND)),
      program_(gl.integer(GL_CURRENT_PROGRAM)),
      vertex_array_(gl.integer(GL_VERTEX_ARRAY_BINDING)),
      array_buffer_(gl.integer(GL_ARRAY_BUFFER_BINDING)),
      unpack_buffer_(gl.integer(GL_PIXEL_UNPACK_BUFFER_BINDING)),
      active_texture_(gl.integer(GL_ACTIVE_TEXTURE)),
      depth_mask_(gl.integer(GL_DEPTH_WRITEMASK)),
      depth_function_(gl.integer(GL_DEPTH_FUNC)),
      front_face_(gl.integer(GL_FRONT_FACE)) {
  for (std::size_t i = 0; i < switches(gl).size(); ++i)
    switches_ |= std::uint32_t{gl.IsEnabled(kSwitches[i])} << i;
  for (std::size_t i = 0; i < unpacking(gl).size(); ++i) unpacking_[i] = gl.integer(kUnpacking[i]);
  for (GLuint unit = 0; unit < kTextureUnits; ++unit) {
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    units_[unit] = {gl.integer(GL_TEXTURE_BINDING_2D), gl.integer(GL_SAMPLER_BINDING)};
  }
  gl.GetBooleanv(GL_COLOR_WRITEMASK, color_masks_[0].data());
  for (GLuint buffer = 1; buffer < gl.draw_buffers; ++buffer)
    gl.GetBooleani_v(GL_COLOR_WRITEMASK, buffer, color_masks_[buffer].data());
  gl.GetFloatv(GL_BLEND_COLOR, blend_color_.data());
  if (gl.es) return;
  gl.GetIntegerv(GL_POLYGON_MODE, polygon_mode_.data());
  gl.GetIntegerv(GL_PROVOKING_VERTEX, &provoking_vertex_);
}

void HostState::restore_blending() const {
  set_blending(gl_, blending_ != 0, equation_rgb_, equation_alpha_);
  set_blend_factors(gl_, factors_);
  gl_.BlendColor(blend_color_[0], blend_color_[1], blend_color_[2], blend_color_[3]);
  for (GLuint buffer = 0; buffer < gl_.draw_buffers; ++buffer)
    set_color_mask(gl_, buffer, color_masks_[buffer]);
}

HostState::~HostState() {
  for (std::size_t i = 0; i < switches(gl_).size(); ++i)
    ((switches_ >> i & 1) != 0 ? gl_.Enable : gl_.Disable)(kSwitches[i]);
  for (std::size_t i = 0; i < unpacking(gl_).size(); ++i)
    gl_.PixelStorei(kUnpacking[i], unpacking_[i]);
  for (GLuint unit = 0; unit < kTextureUnits; ++unit) {
    gl_.ActiveTexture(GL_TEXTURE0 + unit);
    gl_.BindTexture(GL_TEXTURE_2D, units_[unit].texture);
    gl_.BindSampler(unit, units_[unit].sampler);
  }
  gl_.ActiveTexture(active_texture_);
  restore_blending();
  // A program that the game had deleted went when it was unbound.
  gl_.UseProgram(gl_.IsProgram(program_) == GL_TRUE ? program_ : 0);
  gl_.BindVertexArray(vertex_array_);
  gl_.BindBuffer(GL_ARRAY_BUFFER, array_buffer_);
  gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer_);
  gl_.DepthMask(depth_mask_ != 0 ? GL_TRUE : GL_FALSE);
  gl_.DepthFunc(depth_function_);
  gl_.FrontFace(front_face_);
  if (gl_.es) return;
  gl_.PolygonMode(GL_FRONT_AND_BACK, polygon_mode_[0]);
  gl_.ProvokingVertex(provoking_vertex_);
}

HostTarget::HostTarget(const Api& gl)
    : gl_(gl),
      framebuffer_(gl.integer(GL_DRAW_FRAMEBUFFER_BINDING)),
      read_framebuffer_(gl.integer(GL_READ_FRAMEBUFFER_BINDING)) {
  gl.GetIntegerv(GL_VIEWPORT, viewport_.data());
}

HostTarget::~HostTarget() {
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, read_framebuffer_);
  gl_.Viewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
}

}  // namespace mote::gl
