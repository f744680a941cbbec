#include <GLFW/glfw3.h>

#include <mote/render_gl.hpp>

#include "sparks.mote.h"  // from mote_add_effects(first sparks.xml EMBED)

int main() {
  glfwInit();
  GLFWwindow* window = glfwCreateWindow(600, 600, "Mote", nullptr, nullptr);
  if (window == nullptr) return 1;
  glfwMakeContextCurrent(window);

  mote::World world({.memory_limit = 16 << 20});
  mote::GlRenderer renderer({.get_proc_address = glfwGetProcAddress});
  const auto sparks = world.load(mote_effect_sparks);
  if (!sparks || !renderer.status()) return 1;
  world.play(*sparks, {.position = {0, 0, 0}});

  const auto camera = mote::Camera::look_at({0, 1, 4}, {0, 1, 0}, {.fov = 60, .aspect = 1});
  for (double before = glfwGetTime(); glfwWindowShouldClose(window) == 0; glfwPollEvents()) {
    const double now = glfwGetTime();
    world.update(now - std::exchange(before, now));
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (renderer.draw(world, camera)) glfwSwapBuffers(window);
  }
}
