// The settings of a context that would change the renderer's pictures, if a game left them set.
// They differ by version and by extension, and GL calls it an error to name one that it lacks.
#pragma once

#include <GL/glcorearb.h>

#include <vector>

#include "render_gl/src/gl/context.hpp"

namespace mote::gl {

// The most that each list can have.
inline constexpr std::size_t kMaxSwitches = 64;
inline constexpr std::size_t kMaxUnpacking = 8;
inline constexpr std::size_t kMaxTransfers = 26;

struct PixelTransfer {
  GLenum name;
  GLfloat neutral;
};

struct StateLists {
  std::vector<GLenum> switches;          // of glEnable; the renderer starts with them all off
  std::vector<GLenum> unpacking;         // of glPixelStore
  std::vector<PixelTransfer> transfers;  // of glPixelTransfer
};

bool has_clip_distances(const Context& context);
bool has_srgb_switch(const Context& context);
bool has_imaging(const Context& context);

StateLists list_state(const Context& context, GLint clip_distances);

}  // namespace mote::gl
