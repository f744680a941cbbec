#include "render_gl/src/gl/context.hpp"

#ifdef __EMSCRIPTEN__
#include <emscripten.h>
#include <emscripten/html5_webgl.h>

// clang-format off
EM_JS_DEPS(mote_gl, "$GL");
EM_JS(int, mote_number_bound_object, (unsigned query), {
  let table;
  switch (query) {
    case GLctx.DRAW_FRAMEBUFFER_BINDING: case GLctx.READ_FRAMEBUFFER_BINDING: table = GL.framebuffers; break;
    case GLctx.ARRAY_BUFFER_BINDING: case GLctx.PIXEL_UNPACK_BUFFER_BINDING: table = GL.buffers; break;
    case GLctx.TEXTURE_BINDING_2D: case GLctx.TEXTURE_BINDING_2D_ARRAY: table = GL.textures; break;
    case GLctx.SAMPLER_BINDING: table = GL.samplers; break;
    case GLctx.VERTEX_ARRAY_BINDING: table = GL.vaos; break;
    case GLctx.CURRENT_PROGRAM: table = GL.programs; break;
  }
  const object = table && GLctx.getParameter(query);
  if (!object) return 0;
  object.name = GL.getNewId(table);
  table[object.name] = object;
  return object.name;
});
// clang-format on
#endif

namespace mote::gl {

#ifdef __EMSCRIPTEN__
int number_bound_object(unsigned query) { return mote_number_bound_object(query); }
#endif

bool Context::has(const char* extension) const {
#ifdef __EMSCRIPTEN__
  return emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(), extension);
#else
  return extensions.contains(extension);
#endif
}

}  // namespace mote::gl
