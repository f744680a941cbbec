#include "tools/view/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <algorithm>
#include <cmath>
#include <utility>

#include "tools/common/failure.hpp"

namespace mote::tools {
namespace {

volatile std::sig_atomic_t is_interrupted = 0;

// A second one ends a program that is too busy to take the first.
void note_interrupt(int number) {
  is_interrupted = 1;
  std::signal(number, SIG_DFL);
}

[[noreturn]] void give_up(const char* what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string message = fmt::format("{} ({}); `mote render` draws an effect without a window",
                                          what, cause != nullptr ? cause : "no reason given");
  glfwTerminate();
  throw BadInput(message);
}

void set_style(const UiScale& scale) {
  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  ImGui::StyleColorsDark();
  style.Colors[ImGuiCol_WindowBg] = {0.1F, 0.1F, 0.11F, 1};
  style.Colors[ImGuiCol_PopupBg] = {0.14F, 0.14F, 0.16F, 1};
  style.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.4F};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = 3;
  style.ScaleAllSizes(scale.sizes);

  ImGuiIO& io = ImGui::GetIO();
  io.MouseDragThreshold = 6 * scale.sizes;
  io.FontGlobalScale = scale.sizes / scale.glyphs;
  ImFontConfig config;
  config.SizePixels = std::round(13 * scale.glyphs);
  config.OversampleH = config.OversampleV = 1;
  config.PixelSnapH = true;
  io.Fonts->Clear();
  ImFont* font = io.Fonts->AddFontDefault(&config);
  io.Fonts->Build();
  for (const ImWchar dash : {u'−', u'–'}) font->AddRemapChar(dash, '-');
  ImGui_ImplOpenGL3_DestroyDeviceObjects();  // the next frame makes them again, with this font
}

}  // namespace

Window::Window(const std::string& title, glm::ivec2 size) : title_(title) {
  if (glfwInit() == GLFW_FALSE) give_up("there is no display");
  // macOS gives no context past 2.1 but a core one that is forward compatible.
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  window_ = glfwCreateWindow(size.x, size.y, title.c_str(), nullptr, nullptr);
  if (window_ == nullptr) give_up("the display offers no OpenGL 3.3 window");
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;  // it would leave a file in the user's folder
  input_.emplace(window_);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  input_.reset();
  ImGui::DestroyContext();
  glfwTerminate();
}

GlFunction Window::get_proc_address(const char* name) { return glfwGetProcAddress(name); }

double Window::seconds() { return glfwGetTime(); }

bool Window::await_input(double patience) {
  if (input_->empty()) glfwWaitEventsTimeout(patience);
  if (is_interrupted != 0) {
    is_interrupted = 0;
    std::signal(SIGINT, note_interrupt);
    fmt::print(stderr, "\nThere are unsaved edits; the window asks what to do with them.\n");
    input_->push(Shortcut::Close);
  }
  return !input_->empty() || ImGui::IsAnyItemActive();
}

void Window::set_title(const std::string& title, bool has_unsaved_edits) {
  const std::string shown = has_unsaved_edits ? '*' + title : title;
  if (std::exchange(title_, shown) == shown) return;
  glfwSetWindowTitle(window_, shown.c_str());
  if (has_unsaved_edits) {
    // Ctrl+C in the terminal asks too, and one that is being ignored stays so.
    usual_interrupt_ = std::signal(SIGINT, note_interrupt);
    if (usual_interrupt_ == SIG_IGN) std::signal(SIGINT, SIG_IGN);
  } else {
    std::signal(SIGINT, usual_interrupt_);
  }
}

// The window may have been dragged to another monitor.
void Window::follow_scale() {
  float content = 1;
  int width = 0;
  int pixels = 0;
  glfwGetWindowContentScale(window_, &content, nullptr);
  glfwGetWindowSize(window_, &width, nullptr);
  glfwGetFramebufferSize(window_, &pixels, nullptr);
  if (scale_ && (width == 0 || pixels == 0)) return;  // it is minimised
  const UiScale scale = UiScale::of(content, std::max(width, 1), std::max(pixels, 1));
  if (std::exchange(scale_, scale) != scale) set_style(scale);
}

Shortcut Window::begin_frame() {
  follow_scale();
  ImGui_ImplOpenGL3_NewFrame();
  const Shortcut shortcut = input_->begin_frame();
  ImGui::NewFrame();
  return shortcut;
}

bool Window::drop_frame_if_behind() {
  if (!input_->empty()) ImGui::EndFrame();
  return !input_->empty();
}

void Window::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
}

}  // namespace mote::tools
