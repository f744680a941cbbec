#include "render_gl/src/host_state.hpp"

namespace mote::gl {

HostState::HostState(const Api& gl)
    : gl_(gl),
      program_(gl.integer(GL_CURRENT_PROGRAM)),
      vertex_array_(gl.integer(GL_VERTEX_ARRAY_BINDING)),
      array_buffer_(gl.integer(GL_ARRAY_BUFFER_BINDING)),
      active_texture_(gl.integer(GL_ACTIVE_TEXTURE)),
      depth_mask_(gl.integer(GL_DEPTH_WRITEMASK)),
      source_rgb_(gl.integer(GL_BLEND_SRC_RGB)),
      destination_rgb_(gl.integer(GL_BLEND_DST_RGB)),
      source_alpha_(gl.integer(GL_BLEND_SRC_ALPHA)),
      destination_alpha_(gl.integer(GL_BLEND_DST_ALPHA)),
      equation_rgb_(gl.integer(GL_BLEND_EQUATION_RGB)),
      equation_alpha_(gl.integer(GL_BLEND_EQUATION_ALPHA)) {
  for (std::size_t i = 0; i < kSwitches.size(); ++i) switches_[i] = gl.IsEnabled(kSwitches[i]);
  gl.ActiveTexture(GL_TEXTURE0);
  gl.GetIntegerv(GL_TEXTURE_BINDING_2D, &texture_);
  gl.GetIntegerv(GL_SAMPLER_BINDING, &sampler_);
}

HostState::~HostState() {
  for (std::size_t i = 0; i < kSwitches.size(); ++i) {
    (switches_[i] == GL_TRUE ? gl_.Enable : gl_.Disable)(kSwitches[i]);
  }
  gl_.BindTexture(GL_TEXTURE_2D, texture_);
  gl_.BindSampler(0, sampler_);
  gl_.ActiveTexture(active_texture_);
  gl_.UseProgram(program_);
  gl_.BindVertexArray(vertex_array_);
  gl_.BindBuffer(GL_ARRAY_BUFFER, array_buffer_);
  gl_.DepthMask(depth_mask_ != 0 ? GL_TRUE : GL_FALSE);
  gl_.BlendFuncSeparate(source_rgb_, destination_rgb_, source_alpha_, destination_alpha_);
  gl_.BlendEquationSeparate(equation_rgb_, equation_alpha_);
}

PlainUnpacking::PlainUnpacking(const Api& gl)
    : gl_(gl), buffer_(gl.integer(GL_PIXEL_UNPACK_BUFFER_BINDING)) {
  gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  for (std::size_t i = 0; i < kSettings.size(); ++i) {
    settings_[i] = gl.integer(kSettings[i]);
    gl.PixelStorei(kSettings[i], kSettings[i] == GL_UNPACK_ALIGNMENT ? 1 : 0);
  }
}

PlainUnpacking::~PlainUnpacking() {
  gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
  for (std::size_t i = 0; i < kSettings.size(); ++i) gl_.PixelStorei(kSettings[i], settings_[i]);
}

}  // namespace mote::gl
