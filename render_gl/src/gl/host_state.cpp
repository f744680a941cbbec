#include "render_gl/src/gl/host_state.hpp"

namespace mote::gl {
namespace {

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

void set_color_mask(const Api& gl, GLuint buffer, const std::array<GLint, 4>& mask) {
  const auto on = [&](std::size_t part) -> GLboolean {
    return mask[part] != 0 ? GL_TRUE : GL_FALSE;
  };
  if (gl.ColorMaski != nullptr) {
    gl.ColorMaski(buffer, on(0), on(1), on(2), on(3));
  } else {
    gl.ColorMask(on(0), on(1), on(2), on(3));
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

void set_switch(const Api& gl, GLenum name, bool on) {
  if (name == GL_SCISSOR_TEST && gl.ViewportIndexedf != nullptr) {
    (on ? gl.Enablei : gl.Disablei)(name, 0);
  } else {
    (on ? gl.Enable : gl.Disable)(name);
  }
}

void set_viewport(const Api& gl, const std::array<GLfloat, 4>& box) {
  const auto whole = [&](std::size_t part) { return static_cast<GLint>(box[part]); };
  gl.ViewportIndexedf != nullptr ? gl.ViewportIndexedf(0, box[0], box[1], box[2], box[3])
                                 : gl.Viewport(whole(0), whole(1), whole(2), whole(3));
}

Status check_mode(const Api& gl) {
  constexpr GLenum kListIndex = 0x0B33, kRenderMode = 0x0C40, kRender = 0x1C00;
  const auto refusal = [](const char* cause) { return Error{ErrorCode::InvalidArgument, cause}; };
  if (gl.compatibility && gl.integer(kRenderMode) != kRender)
    return refusal("GL is in selection or feedback mode, or between glBegin and glEnd");
  if (gl.compatibility && gl.integer(kListIndex) != 0)
    return refusal("GL is compiling a display list");
  if (gl.tells_of_feedback && gl.integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 &&
      gl.integer(GL_TRANSFORM_FEEDBACK_PAUSED) == 0)
    return refusal("transform feedback is active; pause or end it first");
  return {};
}

void set_neutral_state(const Api& gl, Masking masking) {
  for (const GLenum name : gl.state.switches) {
    const bool masks = name == GL_SCISSOR_TEST || name == GL_STENCIL_TEST;
    if (!masks || masking == Masking::Off) set_switch(gl, name, false);
  }
  for (const GLenum name : gl.state.unpacking)
    gl.PixelStorei(name, name == GL_UNPACK_ALIGNMENT ? 1 : 0);
  gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  set_blending(gl, true, GL_FUNC_ADD, GL_FUNC_ADD);
  for (GLuint buffer = 0; buffer < gl.color_masks(); ++buffer) {
    const GLint on = buffer == 0 ? 1 : 0;  // the shaders have one output
    set_color_mask(gl, buffer, {on, on, on, on});
  }
  gl.DepthMask(GL_FALSE);
  if (gl.PolygonMode != nullptr) gl.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  if (gl.ProvokingVertex != nullptr) gl.ProvokingVertex(GL_LAST_VERTEX_CONVENTION);
  if (gl.compatibility) LegacyState::neutral(gl).apply(gl);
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
  for (std::size_t i = 0; i < gl.state.switches.size(); ++i)
    switches_[i] = gl.IsEnabled(gl.state.switches[i]) == GL_TRUE;
  for (std::size_t i = 0; i < gl.state.unpacking.size(); ++i)
    unpacking_[i] = gl.integer(gl.state.unpacking[i]);
  if (gl.compatibility) legacy_ = LegacyState::current(gl);
  for (GLuint unit = 0; unit < kTextureUnits; ++unit) {
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    units_[unit] = {gl.integer(GL_TEXTURE_BINDING_2D), gl.integer(GL_SAMPLER_BINDING)};
  }
  gl.GetIntegerv(GL_COLOR_WRITEMASK, color_masks_[0].data());
  for (GLuint buffer = 1; buffer < gl.color_masks(); ++buffer)
    gl.GetIntegeri_v(GL_COLOR_WRITEMASK, buffer, color_masks_[buffer].data());
  gl.GetFloatv(GL_BLEND_COLOR, blend_color_.data());
  if (gl.PolygonMode != nullptr) gl.GetIntegerv(GL_POLYGON_MODE, polygon_mode_.data());
  if (gl.ProvokingVertex != nullptr) provoking_vertex_ = gl.integer(GL_PROVOKING_VERTEX);
}

void HostState::restore_blending() const {
  set_blending(gl_, blending_ != 0, equation_rgb_, equation_alpha_);
  set_blend_factors(gl_, factors_);
  gl_.BlendColor(blend_color_[0], blend_color_[1], blend_color_[2], blend_color_[3]);
  for (GLuint buffer = 0; buffer < gl_.color_masks(); ++buffer)
    set_color_mask(gl_, buffer, color_masks_[buffer]);
}

HostState::~HostState() {
  for (std::size_t i = 0; i < gl_.state.switches.size(); ++i)
    set_switch(gl_, gl_.state.switches[i], switches_[i]);
  for (std::size_t i = 0; i < gl_.state.unpacking.size(); ++i)
    gl_.PixelStorei(gl_.state.unpacking[i], unpacking_[i]);
  if (legacy_) legacy_->apply(gl_);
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
  if (gl_.PolygonMode != nullptr) gl_.PolygonMode(GL_FRONT_AND_BACK, polygon_mode_[0]);
  if (gl_.compatibility) gl_.PolygonMode(GL_BACK, polygon_mode_[1]);
  if (gl_.ProvokingVertex != nullptr) gl_.ProvokingVertex(provoking_vertex_);
}

HostTarget::HostTarget(const Api& gl)
    : gl_(gl),
      framebuffer_(gl.integer(GL_DRAW_FRAMEBUFFER_BINDING)),
      read_framebuffer_(gl.integer(GL_READ_FRAMEBUFFER_BINDING)) {
  gl.GetFloatv(GL_VIEWPORT, viewport_.data());
}

HostTarget::~HostTarget() {
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, read_framebuffer_);
  set_viewport(gl_, viewport_);
}

OneDrawBuffer::OneDrawBuffer(const Api& gl) : gl_(gl) {
  if (gl.ColorMaski != nullptr || gl.integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0) return;
  for (GLuint buffer = 0; buffer < gl.draw_buffers; ++buffer) {
    buffers_[buffer] = static_cast<GLenum>(gl.integer(GL_DRAW_BUFFER0 + buffer));
    if (buffers_[buffer] != GL_NONE) count_ = static_cast<GLsizei>(buffer + 1);
  }
  if (count_ > 1) gl.DrawBuffers(1, buffers_.data());
}

OneDrawBuffer::~OneDrawBuffer() {
  if (count_ > 1) gl_.DrawBuffers(count_, buffers_.data());
}

}  // namespace mote::gl
