#include "render_gl/src/draw/shadow_target.hpp"

#include <utility>

#include "render_gl/src/gl/host_state.hpp"
#include "render_gl/src/gl/textures.hpp"

namespace mote::gl {

ShadowTarget::ShadowTarget(const Api& gl, std::uint32_t size)
    : gl_(gl), size_(static_cast<GLsizei>(size)) {
  if (size == 0 || size > static_cast<std::uint32_t>(gl.integer(GL_MAX_TEXTURE_SIZE))) return;
  gl.GenFramebuffers(1, &framebuffer_);
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
  // Many thin layers lose less to rounding in half floats, which OpenGL ES 3.0 need not draw to.
  for (const GLenum format : {GL_RGBA16F, GL_RGBA8}) {
    map_.texture = make_texture(gl, format, size_, size_, GL_LINEAR, nullptr);
    gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, map_.texture,
                            0);
    if (gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) {
      clear();
      return;
    }
    const GLuint refused = std::exchange(map_.texture, 0);
    gl.DeleteTextures(1, &refused);
  }
}

ShadowTarget::~ShadowTarget() {
  gl_.DeleteFramebuffers(1, &framebuffer_);
  gl_.DeleteTextures(1, &map_.texture);
}

void ShadowTarget::clear() const {
  constexpr std::array<GLfloat, 4> kAllLight = {1, 1, 1, 1};
  gl_.ClearBufferfv(GL_COLOR, 0, kAllLight.data());
}

void ShadowTarget::bind() const {
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
  const auto side = static_cast<GLfloat>(size_);
  set_viewport(gl_, {0, 0, side, side});
}

void ShadowTarget::begin(const Frame& casters) {
  bind();
  clear();
  map_.world_to_map = shading::shadow_matrix(casters);
}

}  // namespace mote::gl
