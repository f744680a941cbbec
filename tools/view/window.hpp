// A window with an OpenGL 3.3 context and Dear ImGui.
#pragma once

#include <glm/vec2.hpp>
#include <string>

#include "mote/render_gl.hpp"

struct GLFWwindow;

namespace mote::tools {

class Window {
 public:
  // Makes the context current. Throws BadInput if there is no display, or no such context.
  Window(const std::string& title, glm::ivec2 size);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  static GlFunction get_proc_address(const char* name);
  static double seconds();

  // Takes input, waiting up to `patience` seconds for some. Returns whether any came, or a control
  // is being held.
  bool await_input(double patience);
  [[nodiscard]] bool closed() const;
  static void begin_frame();
  // Draws ImGui's frame over the window's framebuffer, and shows that.
  void end_frame();

 private:
  GLFWwindow* window_ = nullptr;
  bool has_input_ = false;
};

// The GL function of this name, as in `WINDOW_GL(glClear)(bits)`.
#define WINDOW_GL(name) \
  reinterpret_cast<decltype(&(name))>(::mote::tools::Window::get_proc_address(#name))

}  // namespace mote::tools
