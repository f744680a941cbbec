// A renderer with the default settings, for a script that plays the game and owns the GL state.
// Each call returns an error's message, or an empty one.
#include <emscripten.h>
#include <emscripten/html5_webgl.h>

#include <glm/ext/matrix_clip_space.hpp>

#include "mote/render_gl.hpp"

namespace {

std::optional<mote::GlRenderer> renderer;
mote::World world;

mote::GlFunction look_up(const char* name) {
  return reinterpret_cast<mote::GlFunction>(emscripten_webgl_get_proc_address(name));
}

const char* words_of(const mote::Status& status) { return status ? "" : status.error().message; }

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE void host_stop() { renderer.reset(); }

EMSCRIPTEN_KEEPALIVE const char* host_restart() {
  return words_of(renderer.emplace(mote::GlSettings{.get_proc_address = look_up}).status());
}

EMSCRIPTEN_KEEPALIVE const char* host_start(const std::byte* effect, std::size_t bytes) {
  const mote::Result<mote::EffectId> loaded = world.load(std::span(effect, bytes));
  if (!loaded) return loaded.error().message;
  world.play(*loaded);
  world.update(0.01);
  return host_restart();
}

EMSCRIPTEN_KEEPALIVE const char* host_set_texture(const char* name, std::uint32_t texture) {
  return words_of(renderer->set_texture(name, texture));
}

// It sees 32 m to each side. With a `sun_map`, which is an array, there is black fog too that hides
// half.
EMSCRIPTEN_KEEPALIVE const char* host_draw(std::uint32_t sun_map) {
  const mote::ShadowCascade cascade = {
      glm::dmat4(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.5, 0.5, 0.5, 1)};
  const mote::GlView view = {
      .lighting = {.ambient = glm::vec3(0.25F),
                   .sun_color = glm::vec3(0.75F),
                   .sun_direction = {0, 0, -1},
                   .shadows = true,
                   .sun_shadows = {.texture = sun_map,
                                   .is_array = true,
                                   .cascades = {&cascade, 1}}},
      .fog = {.kind = sun_map != 0 ? mote::FogKind::Linear : mote::FogKind::None,
              .color = glm::vec3(0),
              .start = -200,
              .end = -100,
              .max_opacity = 0.5F}};
  const auto cast = renderer->draw_shadows(world, mote::Camera::looking_along({0, 0, -1}, {}, 40));
  if (!cast) return cast.error().message;
  return words_of(
      renderer
          ->draw(world, {.projection = glm::ortho(-32.0F, 32.0F, -32.0F, 32.0F, -50.0F, 50.0F)},
                 view)
          .error());
}

}  // extern "C"
