// Further targets of the Studio's size. They last as long as its context.
#pragma once

#include "tests/support/studio.hpp"

namespace mote::test {

// It is left bound.
inline GLuint new_framebuffer(GLenum format, GLsizei samples) {
  GLuint framebuffer = 0;
  GLuint storage = 0;
  MOTE_GL(glGenFramebuffers)(1, &framebuffer);
  MOTE_GL(glBindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
  MOTE_GL(glGenRenderbuffers)(1, &storage);
  MOTE_GL(glBindRenderbuffer)(GL_RENDERBUFFER, storage);
  MOTE_GL(glRenderbufferStorageMultisample)(GL_RENDERBUFFER, samples, format, kSide, kSide);
  MOTE_GL(glFramebufferRenderbuffer)
  (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
  return framebuffer;
}

inline void blit_color(GLuint from, GLuint to) {
  MOTE_GL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, from);
  MOTE_GL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, to);
  MOTE_GL(glBlitFramebuffer)
  (0, 0, kSide, kSide, 0, 0, kSide, kSide, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace mote::test
