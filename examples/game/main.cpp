// A small game that uses Mote through its public headers alone.
//
//     mote_game [--script] [EFFECTS_FOLDER]
//
// Save one of the effects while it runs, and it changes. With --script, standard input plays it.
#include <epoxy/gl.h>
// GLFW must come after the loader.
#include <GLFW/glfw3.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <utility>

#include "game.hpp"
#include "painter.hpp"
#include "script.hpp"

namespace {

class Player {
 public:
  explicit Player(GLFWwindow* window) : window_(window) {
    glfwSetInputMode(window, GLFW_CURSOR, GLFW_CURSOR_DISABLED);
    glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);  // so that a slow frame misses no press
    glfwSetInputMode(window, GLFW_STICKY_MOUSE_BUTTONS, GLFW_TRUE);
    glfwGetCursorPos(window, &pointer_.x, &pointer_.y);
  }

  game::Controls controls(float dt) {
    constexpr float kRadiansAPixel = 0.0025F;
    glm::dvec2 pointer;
    glfwGetCursorPos(window_, &pointer.x, &pointer.y);
    const glm::vec2 moved = pointer - std::exchange(pointer_, pointer);
    const glm::vec2 arrows = {axis(GLFW_KEY_LEFT, GLFW_KEY_RIGHT),
                              axis(GLFW_KEY_DOWN, GLFW_KEY_UP)};
    const bool throws = is_down(GLFW_KEY_G, GLFW_MOUSE_BUTTON_LEFT);
    return {.walk = {axis(GLFW_KEY_A, GLFW_KEY_D), axis(GLFW_KEY_S, GLFW_KEY_W)},
            .turn = glm::vec2(moved.x, -moved.y) * kRadiansAPixel + 2 * dt * arrows,
            .throws = !std::exchange(threw_, throws) && throws,
            .casts = is_down(GLFW_KEY_L, GLFW_MOUSE_BUTTON_RIGHT)};
  }

 private:
  [[nodiscard]] int axis(int less, int more) const {
    return glfwGetKey(window_, more) - glfwGetKey(window_, less);
  }
  [[nodiscard]] bool is_down(int key, int button) const {
    return glfwGetKey(window_, key) + glfwGetMouseButton(window_, button) != 0;
  }

  GLFWwindow* window_;
  glm::dvec2 pointer_{0};
  bool threw_ = false;
};

glm::ivec2 framebuffer_size(GLFWwindow* window) {
  glm::ivec2 size;
  glfwGetFramebufferSize(window, &size.x, &size.y);
  return glm::max(size, 1);
}

void play(GLFWwindow* window, game::Game& game, game::Painter& painter) {
  std::cout << "Destroy the crates. WASD walks, and the mouse or the arrows look. The left button "
               "or G throws a\n"
               "grenade, and the right button or L casts lightning. Escape quits.\n";
  Player player(window);
  std::optional<std::size_t> shown;
  for (double last = glfwGetTime();
       glfwWindowShouldClose(window) == 0 && glfwGetKey(window, GLFW_KEY_ESCAPE) == 0;
       glfwPollEvents()) {
    const double now = glfwGetTime();
    const auto dt = static_cast<float>(std::min(now - std::exchange(last, now), 0.08));
    game.update(dt, player.controls(dt));
    painter.draw(game, framebuffer_size(window));
    glfwSwapBuffers(window);
    if (const std::size_t left = game.crates_left(); std::exchange(shown, left) != left)
      glfwSetWindowTitle(
          window, (left != 0 ? "Crates left: " + std::to_string(left) : "You have won").c_str());
  }
}

void run(bool scripted, const char* effects_folder) {
  if (glfwInit() == GLFW_FALSE) throw std::runtime_error("there is no display");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  GLFWwindow* window =
      glfwCreateWindow(scripted ? 640 : 1280, scripted ? 360 : 720, "Mote", nullptr, nullptr);
  if (window == nullptr) throw std::runtime_error("the display offers no OpenGL 3.3 window");
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);

  game::Game game(effects_folder, OWN_EFFECTS_FOLDER);
  game::Painter painter(glfwGetProcAddress);
  scripted ? game::play_script(std::cin, std::cout, game, painter, framebuffer_size(window))
           : play(window, game, painter);
}

}  // namespace

int main(int argc, char** argv) {
  const bool scripted = argc > 1 && std::string(argv[1]) == "--script";
  const int folder = scripted ? 2 : 1;
  int status = 0;
  try {
    run(scripted, argc > folder ? argv[folder] : EFFECTS_FOLDER);
  } catch (const std::exception& error) {
    std::cerr << "mote_game: " << error.what() << '\n';
    status = 1;
  }
  glfwTerminate();
  return status;
}
