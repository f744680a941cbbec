// Draws the game with its own shaders, and Mote's particles among its surfaces.
#pragma once

#include <epoxy/gl.h>
#include <mote/render_gl.hpp>

#include "game.hpp"

namespace game {

// Its GL objects last as long as the context, which must be current for as long as it does.
class Painter {
 public:
  // Throws if GL refuses something.
  explicit Painter(mote::GlFunction (*get_proc_address)(const char*));

  // Into the window's framebuffer, which has this size.
  void draw(Game& game, glm::ivec2 size);

 private:
  // Linear light in floats, with depth.
  struct Target {
    GLuint framebuffer = 0;
    GLuint color = 0;
    GLuint depth = 0;
  };
  enum class Surface : std::uint8_t { Stone, Mirror, Glass };  // as in the shader

  void resize(glm::ivec2 size);
  void draw_view(Game& game, const mote::Camera& camera, const Target& target);
  void set_scene_uniforms(const mote::Camera& camera) const;
  void set_captions(const Captions& captions) const;
  void draw_box(const Box& box, Surface surface) const;
  [[nodiscard]] GLint uniform(const char* name) const {
    return glGetUniformLocation(box_program_, name);
  }

  mote::GlRenderer particles_;
  mote::Frame frame_;
  mote::ShadowMap smoke_shadow_;
  mote::Fog fog_;
  GLuint box_program_;
  GLuint screen_program_;
  glm::ivec2 size_{0};
  Target scene_;
  Target reflection_;
  Target opaque_;  // a copy of the depth, which soft particles read
};

}  // namespace game
