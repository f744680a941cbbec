// The fixed parts of the GLSL, which suit every Dialect. shader_text.cpp puts them together, after
// the macros that say which shader is wanted.
#pragma once

namespace mote::gl {

extern const char* const kUniformsShader;
extern const char* const kCommonShader;
extern const char* const kTexturesShader;
extern const char* const kFunctionsShader;  // for a pixel program, which follows it
extern const char* const kVertexShader;
extern const char* const kLookShader;  // for the fragment shader, which follows it
extern const char* const kFragmentShader;

}  // namespace mote::gl
