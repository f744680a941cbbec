// Mesa's OpenGL ES, made to seem as little as OpenGL ES 3.0 or WebGL 2 may be: it has no extension,
// and a call that breaks a rule which Mesa would forgive fails the test.
#pragma once

#include <map>

#include "tests/support/studio.hpp"

namespace mote::test::least_es_tests {

inline constexpr GLenum kFlipY = 0x9240;        // UNPACK_FLIP_Y_WEBGL
inline constexpr GLenum kPremultiply = 0x9241;  // UNPACK_PREMULTIPLY_ALPHA_WEBGL

struct Pretence {
  bool web = false;
  std::map<GLenum, GLint> unpacking = {{kFlipY, 0}, {kPremultiply, 0}};
  std::map<GLuint, GLenum> buffer_targets;  // to which each was first bound
  std::size_t bytes_uploaded = 0;           // to buffers
};
extern Pretence pretence;

GlFunction least_es(const char* function);

}  // namespace mote::test::least_es_tests
