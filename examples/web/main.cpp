// What page.js calls. A function that can fail returns its error's message, or else null.
#include <emscripten.h>
#include <emscripten/html5_webgl.h>

#include <cmath>
#include <optional>
#include <string>

#include "stage.hpp"

namespace {

gallery::Show show;
std::optional<gallery::Stage> stage;
std::vector<std::byte> inbox;

mote::GlFunction find_gl_function(const char* name) {
  return reinterpret_cast<mote::GlFunction>(emscripten_webgl_get_proc_address(name));
}

const char* message_of(const mote::Status& status) {
  return status ? nullptr : status.error().message;
}

// It lasts until the next call.
const char* as_c_string(std::string_view text) {
  static std::string kept;
  return (kept = text).c_str();
}

}  // namespace

extern "C" {

// On the page's first canvas.
EMSCRIPTEN_KEEPALIVE const char* gallery_start() {
  EmscriptenWebGLContextAttributes wanted;
  emscripten_webgl_init_context_attributes(&wanted);
  wanted.majorVersion = 2;
  wanted.alpha = wanted.depth = wanted.antialias = wanted.enableExtensionsByDefault = false;
  const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context =
      emscripten_webgl_create_context("canvas", &wanted);
  if (context == 0) return "this browser has no WebGL 2";
  emscripten_webgl_make_context_current(context);
  if (!emscripten_webgl_enable_extension(context, "EXT_color_buffer_float") &&
      !emscripten_webgl_enable_extension(context, "EXT_color_buffer_half_float"))
    return "this browser's WebGL cannot draw to floats";
  return message_of(stage.emplace(find_gl_function).status());
}

// Where to write the .mote file that gallery_open is to play.
EMSCRIPTEN_KEEPALIVE std::byte* gallery_inbox(std::size_t bytes) {
  inbox.resize(bytes);
  return inbox.data();
}

EMSCRIPTEN_KEEPALIVE const char* gallery_open() {
  const mote::Status opened = show.open(inbox);
  return message_of(opened ? stage->prepare(show) : opened);
}

EMSCRIPTEN_KEEPALIVE void gallery_replay() { show.replay(); }
EMSCRIPTEN_KEEPALIVE void gallery_update(double dt) { show.update(dt); }

EMSCRIPTEN_KEEPALIVE const char* gallery_draw(int width, int height, float yaw, float pitch,
                                              float zoom, float day) {
  return message_of(stage->draw(show, {{width, height}, {yaw, pitch, zoom}, day}, 0));
}

EMSCRIPTEN_KEEPALIVE double gallery_particles() {
  return static_cast<double>(show.world().stats().particles.live);
}
EMSCRIPTEN_KEEPALIVE double gallery_draw_calls() {
  return static_cast<double>(stage->draw_calls());
}

// Null past the last.
EMSCRIPTEN_KEEPALIVE const char* gallery_param_name(std::uint32_t index) {
  if (index >= show.world().effect_info(show.effect())->params) return nullptr;
  return as_c_string(show.world().param_info(show.effect(), index)->name);
}

// Its least value, its default or its greatest, for a `part` of 0, 1 or 2. NaN for a vector.
EMSCRIPTEN_KEEPALIVE float gallery_param_range(std::uint32_t index, int part) {
  const mote::ParamInfo param = *show.world().param_info(show.effect(), index);
  return param.width != 1 ? NAN : (part == 0 ? param.min : part == 1 ? param.value : param.max).x;
}

EMSCRIPTEN_KEEPALIVE void gallery_set_param(std::uint32_t index, float value) {
  show.set_param(index, value);
}

// Null past the last.
EMSCRIPTEN_KEEPALIVE const char* gallery_trigger_name(std::uint32_t index) {
  const auto names = show.world().effect_info(show.effect())->triggers;
  return index < names.size() ? as_c_string(names[index]) : nullptr;
}

// The first is `stop`.
EMSCRIPTEN_KEEPALIVE void gallery_trigger(std::uint32_t index) {
  mote::World& world = show.world();
  if (!world.alive(show.instance())) return;
  index == 0 ? world.stop(show.instance())
             : world.trigger(show.instance(), gallery_trigger_name(index));
}

}  // extern "C"
