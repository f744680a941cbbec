// Keeps the game's GL state safe from the renderer, and the renderer's pictures safe from that
// state.
#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "render_gl/src/gl/legacy_state.hpp"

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

// Where a game may have several viewports and scissor tests, these set only the first.
void set_switch(const Api& gl, GLenum name, bool on);
void set_viewport(const Api& gl, const std::array<GLfloat, 4>& box);

// Fails if GL is in a mode that takes what is drawn elsewhere, and that cannot be left and resumed.
Status check_mode(const Api& gl);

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
  std::bitset<kMaxSwitches> switches_;
  std::array<GLint, kMaxUnpacking> unpacking_{};
  std::optional<LegacyState> legacy_;
  std::array<Unit, kTextureUnits> units_{};
  std::array<std::array<GLint, 4>, kMaxDrawBuffers> color_masks_{};
  std::array<GLfloat, 4> blend_color_{};
  std::array<GLint, 2> polygon_mode_{};  // the front's, and in a compatibility context the back's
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
  std::array<GLfloat, 4> viewport_{};
};

// The shaders have one output. Where draw buffers have no masks of their own, OpenGL ES would give
// the others undefined values, and WebGL would draw nothing. So there the framebuffer that is bound
// has only its first while this lasts.
class OneDrawBuffer {
 public:
  explicit OneDrawBuffer(const Api& gl);
  OneDrawBuffer(const OneDrawBuffer&) = delete;
  OneDrawBuffer& operator=(const OneDrawBuffer&) = delete;
  ~OneDrawBuffer();

 private:
  const Api& gl_;
  std::array<GLenum, kMaxDrawBuffers> buffers_{};
  GLsizei count_ = 0;  // up to the last that is in use
};

}  // namespace mote::gl
