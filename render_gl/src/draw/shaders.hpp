// The GLSL, which suits both OpenGL 3.3 and OpenGL ES 3.0. Before it go a version, and KIND defined
// as the number of a RecordKind.
#pragma once

namespace mote::gl {

extern const char* const kCommonShader;  // before either of the others
extern const char* const kVertexShader;
extern const char* const kFragmentShader;

}  // namespace mote::gl
