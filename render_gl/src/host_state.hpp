// Keeps the game's GL state safe from the renderer.
#pragma once

#include <array>

#include "render_gl/src/gl_api.hpp"

namespace mote::gl {

// Records all the state that the renderer changes, and puts it back when it is destroyed. Leaves
// texture unit 0 active meanwhile.
class HostState {
 public:
  explicit HostState(const Api& gl);
  HostState(const HostState&) = delete;
  HostState& operator=(const HostState&) = delete;
  ~HostState();

 private:
  static constexpr std::array<GLenum, 3> kSwitches = {GL_BLEND, GL_DEPTH_TEST, GL_CULL_FACE};

  const Api& gl_;
  std::array<GLboolean, kSwitches.size()> switches_{};
  GLint program_, vertex_array_, array_buffer_, active_texture_, depth_mask_;
  GLint source_rgb_, destination_rgb_, source_alpha_, destination_alpha_;
  GLint equation_rgb_, equation_alpha_;
  GLint texture_ = 0;
  GLint sampler_ = 0;
};

// The same for the state that an upload of pixels reads, which it sets to tightly packed memory.
class PlainUnpacking {
 public:
  explicit PlainUnpacking(const Api& gl);
  PlainUnpacking(const PlainUnpacking&) = delete;
  PlainUnpacking& operator=(const PlainUnpacking&) = delete;
  ~PlainUnpacking();

 private:
  static constexpr std::array<GLenum, 4> kSettings = {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH,
                                                      GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS};
  const Api& gl_;
  GLint buffer_;
  std::array<GLint, kSettings.size()> settings_{};
};

}  // namespace mote::gl
