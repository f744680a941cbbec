// An OpenGL context with no display, and a framebuffer to draw in.
#pragma once

#include <cstdint>
#include <glm/vec4.hpp>

#include "mote/render_gl.hpp"
#include "tools/pictures/image.hpp"

namespace mote::tools {

struct CanvasOptions {
  TargetKind target = TargetKind::Plain;
  bool es = false;  // OpenGL ES 3.0, not OpenGL 3.3 core
};

class Canvas {
 public:
  // Makes the context current. Uses a GPU if there is one, and else Mesa's software renderer.
  // Throws BadInput if there is neither.
  Canvas(int width, int height, const CanvasOptions& options = {});
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

  static GlFunction get_proc_address(const char* name);

  static void clear(const glm::vec4& color, float depth = 1);
  // A texture that lasts as long as the canvas.
  static std::uint32_t upload(const Image& image);
  // Whichever framebuffer of this size is bound for reading. Not for an HDR target.
  [[nodiscard]] Image read() const;

 private:
  bool open(void* display, bool es);

  int width_;
  int height_;
  void* display_ = nullptr;
  void* context_ = nullptr;
};

// The GL function of this name, as in `MOTE_GL(glClear)(bits)`. Needs <GL/glcorearb.h>, with
// GL_GLEXT_PROTOTYPES defined.
#define MOTE_GL(name) \
  reinterpret_cast<decltype(&(name))>(::mote::tools::Canvas::get_proc_address(#name))

}  // namespace mote::tools
