// Draws a show as a game would: a scene in linear light, its particles, and then bloom.
#pragma once

#include <GLES3/gl3.h>

#include <array>
#include <mote/render_gl.hpp>

#include "show.hpp"

namespace gallery {

struct View {
  glm::ivec2 size{1};  // pixels
  Orbit orbit;
  float day = 0;  // from 0 at night to 1 by day
};

// Its own GL objects last as long as the context does.
class Stage {
 public:
  explicit Stage(mote::GlFunction (*get_proc_address)(const char*));

  [[nodiscard]] mote::Status status() const { return status_; }
  // Compiles the effect's shaders now, rather than as it plays.
  mote::Status prepare(Show& show);
  mote::Status draw(Show& show, const View& view, GLuint framebuffer);
  [[nodiscard]] std::uint64_t draw_calls() const { return frame_.report().blocks; }

 private:
  struct Target {
    GLuint framebuffer = 0;
    GLuint color = 0;
    GLuint depth = 0;
    glm::ivec2 size{0};
  };

  mote::Status resize(glm::ivec2 size);
  void draw_scene(const Show& show, const mote::Lighting& lighting, float day,
                  const mote::ShadowMap& shadows) const;
  void finish(GLuint framebuffer) const;

  mote::GlRenderer particles_;
  mote::Frame frame_;
  mote::Status status_;
  GLuint scene_program_, blur_program_, screen_program_;
  GLuint vertex_array_ = 0;
  Target scene_;
  Target opaque_;  // a copy of the scene's depth
  std::array<Target, 5> bloom_;
};

}  // namespace gallery
