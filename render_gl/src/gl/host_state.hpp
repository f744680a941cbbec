// Keeps the game's GL state safe from the renderer, and the renderer's pictures safe from that
// state.
#pragma once

#include <array>

#include "render_gl/src/gl/gl_api.hpp"

namespace mote::gl {

// The units below kMaterialUnit hold a block's textures.
inline constexpr GLuint kMaterialUnit = kMaxBlockTextures;
inline constexpr GLuint kDepthUnit = kMaterialUnit + 1;
inline constexpr GLuint kShadowUnit = kMaterialUnit + 2;
inline constexpr GLuint kSceneUnit = kMaterialUnit + 3;
inline constexpr GLuint kNearestUnit = kMaterialUnit + 4;
inline constexpr GLuint kTextureUnits = kMaterialUnit + 5;  // that every view uses
inline constexpr GLuint kSunUnit = kTextureUnits;
static_assert(kSunUnit < kFirstGameTextureUnit);

// Those of the first draw buffer: source and destination, for colour and then for alpha.
using BlendFactors = std::array<GLenum, 4>;
void set_blend_factors(const Api& gl, const BlendFactors& factors);
void set_blend_equation(const Api& gl, GLenum for_color);  // alpha is added

// The scissor and stencil tests.
enum class Masking : std::uint8_t { Off, AsItIs };

// Sets all that bears on drawing and on uploads, apart from what the view and each block decide.
void set_neutral_state(const Api& gl, Masking masking = Masking::Off);

// Records all the state that the renderer changes, and puts it back when it is destroyed.
class HostState {
 public:
  explicit HostState(const Api& gl);
  HostState(const HostState&) = delete;
  HostState& operator=(const HostState&) = delete;
  ~HostState();

 private:
  struct Unit {
    GLint texture;
    GLint sampler;
  };

  void restore_blending() const;

  const Api& gl_;
  std::uint32_t switches_ = 0;  // a bit for each
  std::array<GLint, 5> unpacking_{};
  std::array<Unit, kTextureUnits> units_{};
  std::array<std::array<GLboolean, 4>, kMaxDrawBuffers> color_masks_{};
  std::array<GLfloat, 4> blend_color_{};
  std::array<GLint, 2> polygon_mode_{};  // some drivers give the front's and the back's
  GLint provoking_vertex_ = 0;
  BlendFactors factors_;
  GLint equation_rgb_, equation_alpha_, blending_;
  GLint program_, vertex_array_, array_buffer_, unpack_buffer_, active_texture_;
  GLint depth_mask_, depth_function_, front_face_;
};

// The same for the framebuffers and the viewport, which are always put back.
class HostTarget {
 public:
  explicit HostTarget(const Api& gl);
  HostTarget(const HostTarget&) = delete;
  HostTarget& operator=(const HostTarget&) = delete;
  ~HostTarget();

  [[nodiscard]] GLuint framebuffer() const { return framebuffer_; }  // for drawing

 private:
  const Api& gl_;
  GLint framebuffer_;
  GLint read_framebuffer_;
  std::array<GLint, 4> viewport_{};
};

}  // namespace mote::gl
