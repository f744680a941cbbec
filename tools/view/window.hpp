// A window with an OpenGL 3.3 context and Dear ImGui.
#pragma once

#include <csignal>
#include <glm/vec2.hpp>
#include <optional>
#include <string>

#include "mote/render_gl.hpp"
#include "tools/view/input_queue.hpp"
#include "tools/view/ui_scale.hpp"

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
  // While there are unsaved edits it is starred, and an interrupt counts as Shortcut::Close.
  void set_title(const std::string& title, bool has_unsaved_edits);
  // The close box gives Shortcut::Close, and closes nothing.
  Shortcut begin_frame();
  // Ends the frame unseen if more input is waiting, which a slow picture would hold up.
  bool drop_frame_if_behind();
  // Draws ImGui's frame over the window's framebuffer, and shows that.
  void end_frame();

 private:
  void follow_scale();

  GLFWwindow* window_ = nullptr;
  std::string title_;
  std::optional<InputQueue> input_;
  std::optional<UiScale> scale_;
  void (*usual_interrupt_)(int) = SIG_DFL;
};

// The GL function of this name, as in `WINDOW_GL(glClear)(bits)`.
#define WINDOW_GL(name) \
  reinterpret_cast<decltype(&(name))>(::mote::tools::Window::get_proc_address(#name))

}  // namespace mote::tools
