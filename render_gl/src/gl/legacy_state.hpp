// The numbers that only a compatibility context has, and that bear on shaders or on uploads. Its
// switches are in StateLists.
#pragma once

#include <array>

#include "render_gl/src/gl/gl_api.hpp"

namespace mote::gl {

// `current` and `apply` change the active texture unit.
class LegacyState {
 public:
  // As in a new context.
  static LegacyState neutral(const Api& gl);
  static LegacyState current(const Api& gl);

  void apply(const Api& gl) const;

 private:
  std::array<GLfloat, kMaxTransfers> transfers_{};
  std::array<GLfloat, kMaxBlockTextures> level_biases_{};  // only these units have mipmaps
  std::array<GLfloat, 16> color_matrix_ = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  GLenum clamping_ = GL_FIXED_ONLY;
  GLenum matrix_mode_ = 0x1700;  // MODELVIEW
};

}  // namespace mote::gl
