#include "tools/view/input_queue.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <cfloat>
#include <string_view>
#include <utility>

namespace mote::tools {
namespace {

constexpr bool kImGuiHasQueue = IMGUI_VERSION_NUM >= 18700;

// AltGr counts as Ctrl and Alt, and types a character.
bool is_command(int mods) {
  return (mods & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0 && (mods & GLFW_MOD_ALT) == 0;
}

// By the letter on the key, or on a keyboard without Latin ones, by its place.
Shortcut shortcut_for(int key, int scancode, int mods) {
  if (key == GLFW_KEY_ESCAPE) return Shortcut::Cancel;
  if (!is_command(mods) || key == GLFW_KEY_UNKNOWN) return Shortcut::None;
  const char* name = glfwGetKeyName(key, scancode);
  switch (name != nullptr && std::string_view(name).size() == 1 ? name[0]
                                                                : key - GLFW_KEY_A + 'a') {
    case 's': return Shortcut::Save;
    case 'z': return (mods & GLFW_MOD_SHIFT) != 0 ? Shortcut::Redo : Shortcut::Undo;
    case 'y': return Shortcut::Redo;
    case 'q': return Shortcut::Close;
    default: return Shortcut::None;
  }
}

}  // namespace

InputQueue& InputQueue::of(GLFWwindow* window) {
  return *static_cast<InputQueue*>(glfwGetWindowUserPointer(window));
}

InputQueue::InputQueue(GLFWwindow* window) {
  glfwSetWindowUserPointer(window, this);
  glfwSetKeyCallback(window, [](GLFWwindow* source, int key, int scancode, int action, int mods) {
    // Ctrl must not join the letters before it, which would then be ignored.
    const bool acts = is_command(mods) || (key >= GLFW_KEY_ESCAPE && key != GLFW_KEY_LEFT_SHIFT &&
                                           key != GLFW_KEY_RIGHT_SHIFT);
    if (action != GLFW_REPEAT) {
      of(source).push_for_imgui(
          {[=] { ImGui_ImplGlfw_KeyCallback(source, key, scancode, action, mods); },
           acts && action == GLFW_PRESS ? Kind::Alone : Kind::Plain});
    }
    if (action != GLFW_RELEASE) of(source).push(shortcut_for(key, scancode, mods));
  });
  glfwSetCharCallback(window, [](GLFWwindow* source, unsigned letter) {
    of(source).push_for_imgui({[=] { ImGui_ImplGlfw_CharCallback(source, letter); }});
  });
  glfwSetScrollCallback(window, [](GLFWwindow* source, double x, double y) {
    of(source).push_for_imgui({[=] { ImGui_ImplGlfw_ScrollCallback(source, x, y); }, Kind::Scroll});
  });
  glfwSetCursorPosCallback(window, [](GLFWwindow* source, double x, double y) {
    of(source).push_for_imgui({[=] {
      of(source).pointer_ = {x, y};
      of(source).is_inside_ = true;
    }});
  });
  glfwSetCursorEnterCallback(window, [](GLFWwindow* source, int entered) {
    if (entered == GLFW_FALSE) of(source).push_for_imgui({[=] { of(source).is_inside_ = false; }});
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* source, int button, int action, int /*mods*/) {
    of(source).push_button(button, action == GLFW_PRESS);
  });
  glfwSetWindowCloseCallback(window, [](GLFWwindow* source) { of(source).push(Shortcut::Close); });
  const auto redraw = [](GLFWwindow* source, auto... /*details*/) {
    of(source).push(Shortcut::None);
  };
  glfwSetFramebufferSizeCallback(window, redraw);
  glfwSetWindowContentScaleCallback(window, redraw);
  glfwSetWindowRefreshCallback(window, redraw);
  ImGui_ImplGlfw_InitForOpenGL(window, kImGuiHasQueue);  // it would hand on to those callbacks
}

InputQueue::~InputQueue() { ImGui_ImplGlfw_Shutdown(); }

void InputQueue::push(Shortcut shortcut) {
  events_.push_back({[this, shortcut] { shortcut_ = shortcut; },
                     shortcut != Shortcut::None ? Kind::Alone : Kind::Plain});
}

void InputQueue::push_for_imgui(Event event) {
  kImGuiHasQueue ? push(Shortcut::None) : events_.push_back(std::move(event));
}

void InputQueue::push_button(int button, bool is_down) {
  const unsigned bit = 1U << button;
  push_for_imgui(
      {[=, this] { buttons_ = is_down ? buttons_ | bit : buttons_ & ~bit; }, Kind::Alone});
  // A menu or a text field that the click opens must be ready for what comes next.
  constexpr int kFramesToOpen = 3;
  for (int frame = 0; frame < kFramesToOpen && !is_down; ++frame)
    push_for_imgui({[] {}, Kind::Alone});
}

Shortcut InputQueue::begin_frame() {
  while (!events_.empty()) {
    const Event event = std::move(events_.front());
    events_.pop_front();
    event.apply();
    if (event.kind == Kind::Alone || (!events_.empty() && events_.front().kind != event.kind))
      break;
  }
  ImGui_ImplGlfw_NewFrame();
  if (!kImGuiHasQueue) {
    ImGuiIO& io = ImGui::GetIO();
    io.MousePos =
        is_inside_ || buttons_ != 0 ? ImVec2(pointer_.x, pointer_.y) : ImVec2(-FLT_MAX, -FLT_MAX);
    for (int button = 0; button < ImGuiMouseButton_COUNT; ++button)
      io.MouseDown[button] = (buttons_ >> button & 1) != 0;
  }
  return std::exchange(shortcut_, Shortcut::None);
}

}  // namespace mote::tools
