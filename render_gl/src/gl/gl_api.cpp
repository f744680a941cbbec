#include "render_gl/src/gl/gl_api.hpp"

#include <algorithm>
#include <string_view>

namespace mote::gl {
namespace {

bool has_extension(const Api& gl, std::string_view name) {
  for (GLint index = gl.integer(GL_NUM_EXTENSIONS); index-- > 0;) {
    if (name == reinterpret_cast<const char*>(gl.GetStringi(GL_EXTENSIONS, index))) return true;
  }
  return false;
}

}  // namespace

Status Api::load(GlFunction (*get_proc_address)(const char*)) {
  if (get_proc_address == nullptr) {
    return Error{ErrorCode::InvalidArgument, "the renderer needs get_proc_address"};
  }
  bool complete = true;
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(get_proc_address(name));
    complete = complete && function != nullptr;
  };
#define MOTE_GL_FIND(upper, name) find(name, "gl" #name);
  MOTE_GL_FUNCTIONS(MOTE_GL_FIND)
#undef MOTE_GL_FIND
  const auto* description =
      complete ? reinterpret_cast<const char*>(GetString(GL_VERSION)) : nullptr;
  es = description != nullptr && std::string_view(description).starts_with("OpenGL ES");
  const GLint version =
      description != nullptr ? 10 * integer(GL_MAJOR_VERSION) + integer(GL_MINOR_VERSION) : 0;
  if (version < (es ? 30 : 33)) {
    return Error{ErrorCode::Unsupported,
                 "no context of OpenGL 3.3, OpenGL ES 3.0 or later is current"};
  }

  // A loader may return an address for a function that the context does not have.
  if (es ? has_extension(*this, "GL_EXT_buffer_storage")
         : version >= 44 || has_extension(*this, "GL_ARB_buffer_storage")) {
    find(BufferStorage, es ? "glBufferStorageEXT" : "glBufferStorage");
  }
  if (version >= (es ? 32 : 40)) {
    find(BlendEquationi, "glBlendEquationi");
    find(BlendEquationSeparatei, "glBlendEquationSeparatei");
    find(BlendFuncSeparatei, "glBlendFuncSeparatei");
  }
  if (!es || version >= 32) {
    find(ColorMaski, "glColorMaski");
    find(Disablei, "glDisablei");
    find(Enablei, "glEnablei");
    find(GetBooleani_v, "glGetBooleani_v");
    draw_buffers =
        static_cast<GLuint>(std::clamp(integer(GL_MAX_DRAW_BUFFERS), 1, kMaxDrawBuffers));
  }
  if (!es) {
    find(PolygonMode, "glPolygonMode");
    find(ProvokingVertex, "glProvokingVertex");
  }
  if (!es || version >= 31) find(GetTexLevelParameteriv, "glGetTexLevelParameteriv");
  has_texture_storage = es || version >= 42 || has_extension(*this, "GL_ARB_texture_storage");
  has_clip_control = es ? has_extension(*this, "GL_EXT_clip_control")
                        : version >= 45 || has_extension(*this, "GL_ARB_clip_control");
  if (!complete)
    return Error{ErrorCode::Unsupported, "get_proc_address lacks a function that the context has"};
  return {};
}

}  // namespace mote::gl
