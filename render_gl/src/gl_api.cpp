#include "render_gl/src/gl_api.hpp"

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
  const GLint version = complete ? 10 * integer(GL_MAJOR_VERSION) + integer(GL_MINOR_VERSION) : 0;
  if (version < 33) {
    return Error{ErrorCode::Unsupported, "no OpenGL context of version 3.3 or later is current"};
  }
  // A loader may return an address for a function that the context does not have.
  if (version >= 44 || has_extension(*this, "GL_ARB_buffer_storage")) {
    find(BufferStorage, "glBufferStorage");
  }
  return {};
}

}  // namespace mote::gl
