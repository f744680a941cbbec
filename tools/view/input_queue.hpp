// A window's input, handed to Dear ImGui a little at a time. Before 1.87 it sees only how things
// stand at each frame, so in a slow one it would miss a key, or take a click for another place.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <glm/vec2.hpp>

struct GLFWwindow;

namespace mote::tools {

enum class Shortcut : std::uint8_t { None, Save, Undo, Redo, Close, Cancel };

class InputQueue {
 public:
  // Takes the window's callbacks and its user pointer, and starts ImGui's GLFW back end.
  explicit InputQueue(GLFWwindow* window);
  InputQueue(const InputQueue&) = delete;
  InputQueue& operator=(const InputQueue&) = delete;
  ~InputQueue();

  [[nodiscard]] bool empty() const { return events_.empty(); }
  void push(Shortcut shortcut);
  // In place of the back end's own NewFrame.
  Shortcut begin_frame();

 private:
  // Only events of one kind share a frame, and Alone ones never do.
  enum class Kind : std::uint8_t { Plain, Scroll, Alone };
  struct Event {
    std::function<void()> apply;
    Kind kind = Kind::Plain;
  };

  static InputQueue& of(GLFWwindow* window);
  void push_for_imgui(Event event);
  void push_button(int button, bool is_down);

  std::deque<Event> events_;
  Shortcut shortcut_ = Shortcut::None;
  glm::vec2 pointer_{0};
  bool is_inside_ = false;
  unsigned buttons_ = 0;
};

}  // namespace mote::tools
