#include "tools/view/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <algorithm>
#include <cmath>
#include <utility>

#include "tools/common/failure.hpp"

namespace mote::tools {
namespace {

[[noreturn]] void give_up(const char* what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string message = fmt::format("{} ({}); `mote render` draws an effect without a window",
                                          what, cause != nullptr ? cause : "no reason given");
  glfwTerminate();
  throw BadInput(message);
}

// Sets `flag` at every event that calls for a new picture. ImGui hands on to callbacks that it
// finds.
void note_input(GLFWwindow* window, bool& flag) {
  glfwSetWindowUserPointer(window, &flag);
  const auto note = [](GLFWwindow* source, auto... /*details*/) {
    *static_cast<bool*>(glfwGetWindowUserPointer(source)) = true;
  };
  glfwSetKeyCallback(window, note);
  glfwSetCharCallback(window, note);
  glfwSetCursorPosCallback(window, note);
  glfwSetMouseButtonCallback(window, note);
  glfwSetScrollCallback(window, note);
  glfwSetFramebufferSizeCallback(window, note);
  glfwSetWindowRefreshCallback(window, note);
}

void set_style(float scale) {
  ImGui::StyleColorsDark();
  ImGuiStyle& style = ImGui::GetStyle();
  style.Colors[ImGuiCol_WindowBg] = {0.1F, 0.1F, 0.11F, 1};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = 3;
  style.ScaleAllSizes(scale);
  ImFontConfig font;
  font.SizePixels = 13 * scale;
  ImGui::GetIO().Fonts->AddFontDefault(&font);
}

}  // namespace

Window::Window(const std::string& title, glm::ivec2 size) {
  if (glfwInit() == GLFW_FALSE) give_up("there is no display");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  window_ = glfwCreateWindow(size.x, size.y, title.c_str(), nullptr, nullptr);
  if (window_ == nullptr) give_up("the display offers no OpenGL 3.3 window");
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  note_input(window_, has_input_);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;  // it would leave a file in the user's folder
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  set_style(std::max(std::round(scale), 1.0F));
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
}

GlFunction Window::get_proc_address(const char* name) { return glfwGetProcAddress(name); }

double Window::seconds() { return glfwGetTime(); }

bool Window::await_input(double patience) {
  glfwWaitEventsTimeout(patience);
  return std::exchange(has_input_, false) || ImGui::IsAnyItemActive();
}

bool Window::closed() const { return glfwWindowShouldClose(window_) != 0; }

void Window::begin_frame() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Window::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
}

}  // namespace mote::tools
