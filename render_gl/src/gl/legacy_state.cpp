#include "render_gl/src/gl/legacy_state.hpp"

namespace mote::gl {
namespace {

constexpr GLenum kClampFragmentColor = 0x891B;
constexpr GLenum kTextureFilterControl = 0x8500;
constexpr GLenum kMatrixMode = 0x0BA0;
constexpr GLenum kColorMatrix = 0x80B1;

}  // namespace

LegacyState LegacyState::neutral(const Api& gl) {
  LegacyState state;
  for (std::size_t i = 0; i < gl.state.transfers.size(); ++i)
    state.transfers_[i] = gl.state.transfers[i].neutral;
  return state;
}

LegacyState LegacyState::current(const Api& gl) {
  LegacyState state;
  for (std::size_t i = 0; i < gl.state.transfers.size(); ++i)
    gl.GetFloatv(gl.state.transfers[i].name, &state.transfers_[i]);
  for (GLuint unit = 0; unit < kMaxBlockTextures; ++unit) {
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    gl.legacy.GetTexEnvfv(kTextureFilterControl, GL_TEXTURE_LOD_BIAS, &state.level_biases_[unit]);
  }
  state.clamping_ = static_cast<GLenum>(gl.integer(kClampFragmentColor));
  if (gl.legacy.MatrixMode == nullptr) return state;
  gl.GetFloatv(kColorMatrix, state.color_matrix_.data());
  state.matrix_mode_ = static_cast<GLenum>(gl.integer(kMatrixMode));
  return state;
}

void LegacyState::apply(const Api& gl) const {
  for (std::size_t i = 0; i < gl.state.transfers.size(); ++i)
    gl.legacy.PixelTransferf(gl.state.transfers[i].name, transfers_[i]);
  for (GLuint unit = 0; unit < kMaxBlockTextures; ++unit) {
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    gl.legacy.TexEnvf(kTextureFilterControl, GL_TEXTURE_LOD_BIAS, level_biases_[unit]);
  }
  gl.legacy.ClampColor(kClampFragmentColor, clamping_);
  if (gl.legacy.MatrixMode == nullptr) return;
  gl.legacy.MatrixMode(GL_COLOR);
  gl.legacy.LoadMatrixf(color_matrix_.data());
  gl.legacy.MatrixMode(matrix_mode_);
}

}  // namespace mote::gl
