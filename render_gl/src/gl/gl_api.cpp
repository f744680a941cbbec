#include "render_gl/src/gl/gl_api.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>

namespace mote::gl {
namespace {

struct Loader {
  template <class Function>
  void find(Function& function, const std::string& name) {
    function = reinterpret_cast<Function>(get_proc_address(name.c_str()));
    complete = complete && function != nullptr;
  }

  GlFunction (*get_proc_address)(const char*);
  bool complete = true;
};

// Its version is 0 if none is current.
Context describe_context(const Api& gl) {
  const auto* description = reinterpret_cast<const char*>(gl.GetString(GL_VERSION));
  if (description == nullptr) return {};
  const std::string_view text = description;
  Context context;
  context.version = 10 * gl.integer(GL_MAJOR_VERSION) + gl.integer(GL_MINOR_VERSION);
  context.es = text.starts_with("OpenGL ES");
  context.web = context.es && text.find("WebGL") != std::string_view::npos;
  if (!context.since(33, 30)) return {};
  // A context that was made with no profile named may report neither.
  context.compatibility =
      !context.es && (gl.integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) == 0 &&
      (gl.integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT) == 0;
  for (GLint index = gl.integer(GL_NUM_EXTENSIONS); index-- > 0;) {
    if (const GLubyte* name = gl.GetStringi(GL_EXTENSIONS, index))
      context.extensions.emplace(reinterpret_cast<const char*>(name));
  }
  return context;
}

// What ends the names of a feature's functions: nothing if it is in the core, or else the maker of
// the first of these extensions that there is. Null if the context lacks the feature.
const char* suffix_for(const Context& context, bool in_core, const std::string& feature,
                       std::initializer_list<const char*> makers) {
  if (in_core) return "";
  for (const char* maker : makers) {
    if (context.has(("GL_" + (maker + ('_' + feature))).c_str())) return maker;
  }
  return nullptr;
}

// A loader may return an address for a function that the context does not have.
void find_optional(Api& gl, const Context& context, Loader& loader) {
#define MOTE_GL_FIND(name, suffix) loader.find(gl.name, std::string("gl" #name) + (suffix))
  const bool stores = context.since(44, kNever) || context.has("GL_ARB_buffer_storage");
  if (const char* suffix = suffix_for(context, stores, "buffer_storage", {"EXT"}))
    MOTE_GL_FIND(BufferStorage, suffix);

  const char* const masks =
      suffix_for(context, context.since(30, 32), "draw_buffers_indexed", {"OES", "EXT"});
  if (masks != nullptr) {
    MOTE_GL_FIND(ColorMaski, masks);
    MOTE_GL_FIND(Disablei, masks);
    MOTE_GL_FIND(Enablei, masks);
    MOTE_GL_FIND(GetIntegeri_v, "");
  }
  if (const char* suffix =
          context.es ? masks
                     : suffix_for(context, context.version >= 40, "draw_buffers_blend", {"ARB"})) {
    MOTE_GL_FIND(BlendEquationi, suffix);
    MOTE_GL_FIND(BlendEquationSeparatei, suffix);
    MOTE_GL_FIND(BlendFuncSeparatei, suffix);
  }
  const bool has_viewports = context.since(41, kNever) || context.has("GL_ARB_viewport_array");
  if (const char* suffix = suffix_for(context, has_viewports, "viewport_array", {"OES"});
      suffix != nullptr && masks != nullptr)
    MOTE_GL_FIND(ViewportIndexedf, suffix);
  if (const char* suffix = suffix_for(context, !context.es, "polygon_mode", {"NV", "ANGLE"}))
    MOTE_GL_FIND(PolygonMode, suffix);
  if (const char* suffix = suffix_for(context, !context.es, "provoking_vertex", {"ANGLE"}))
    MOTE_GL_FIND(ProvokingVertex, suffix);
  if (context.since(30, 31)) MOTE_GL_FIND(GetTexLevelParameteriv, "");
#undef MOTE_GL_FIND
}

void find_legacy(LegacyApi& legacy, const Context& context, Loader& loader) {
  loader.find(legacy.ClampColor, "glClampColor");
  loader.find(legacy.PixelTransferf, "glPixelTransferf");
  loader.find(legacy.GetTexEnvfv, "glGetTexEnvfv");
  loader.find(legacy.TexEnvf, "glTexEnvf");
  if (!has_imaging(context)) return;
  loader.find(legacy.MatrixMode, "glMatrixMode");
  loader.find(legacy.LoadMatrixf, "glLoadMatrixf");
}

void note_features(Api& gl, const Context& context) {
  gl.es = context.es;
  gl.web = context.web;
  gl.compatibility = context.compatibility;
  gl.has_texture_storage = context.since(42, 30) || context.has("GL_ARB_texture_storage");
  gl.has_clip_control = context.since(45, kNever) || context.has("GL_ARB_clip_control") ||
                        context.has("GL_EXT_clip_control");
  gl.has_srgb_switch = has_srgb_switch(context);
  gl.tells_of_feedback = context.since(40, 30) || context.has("GL_ARB_transform_feedback2");
  gl.filters_floats = !context.es || context.has("GL_OES_texture_float_linear");
  gl.blends_floats = !context.es || context.has("GL_EXT_float_blend");
  gl.draw_buffers =
      static_cast<GLuint>(std::clamp(gl.integer(GL_MAX_DRAW_BUFFERS), 1, kMaxDrawBuffers));
  gl.state =
      list_state(context, has_clip_distances(context) ? gl.integer(GL_MAX_CLIP_DISTANCES) : 0);
}

}  // namespace

Status Api::load(GlFunction (*get_proc_address)(const char*)) {
  if (get_proc_address == nullptr) {
    return Error{ErrorCode::InvalidArgument, "the renderer needs get_proc_address"};
  }
  Loader loader = {get_proc_address};
#define MOTE_GL_FIND(upper, name) loader.find(name, "gl" #name);
  MOTE_GL_FUNCTIONS(MOTE_GL_FIND)
  const Context context = loader.complete ? describe_context(*this) : Context();
  if (context.version == 0) {
    return Error{ErrorCode::Unsupported,
                 "no context of OpenGL 3.3, OpenGL ES 3.0, WebGL 2 or later is current"};
  }
  if (context.web) {
    // Emscripten has no functions for the optional features. Asking for these two turns them on,
    // and the shadow map can then be of half floats.
    std::ignore =
        context.has("GL_EXT_color_buffer_float") || context.has("GL_EXT_color_buffer_half_float");
  } else {
    MOTE_GL_MAPPING_FUNCTIONS(MOTE_GL_FIND)
    find_optional(*this, context, loader);
  }
#undef MOTE_GL_FIND
  if (context.compatibility) find_legacy(legacy, context, loader);
  note_features(*this, context);
  if (!loader.complete)
    return Error{ErrorCode::Unsupported, "get_proc_address lacks a function that the context has"};
  return {};
}

}  // namespace mote::gl
