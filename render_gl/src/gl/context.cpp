#include "render_gl/src/gl/context.hpp"

#ifdef __EMSCRIPTEN__
#include <emscripten/html5_webgl.h>
#endif

namespace mote::gl {

bool Context::has(const char* extension) const {
#ifdef __EMSCRIPTEN__
  return emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(), extension);
#else
  return extensions.contains(extension);
#endif
}

}  // namespace mote::gl
