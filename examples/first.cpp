#include <GLFW/glfw3.h>

#include <mote/render_gl.hpp>

#include "sparks.mote.h"  // from mote_add_effects(first sparks.xml EMBED)

int main() {
  glfwInit();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  GLFWwindow* window = glfwCreateWindow(600, 600, "Mote", nullptr, nullptr);
  glfwMakeContextCurrent(window);
  mote::World world({.memory_limit = 16 << 20});
  mote::GlRenderer renderer({.get_proc_address = glfwGetProcAddress});
  const auto sparks = world.load(mote_effect_sparks);
  if (!sparks || !renderer.status() || !world.play(*sparks, {.position = {0, 0, 0}})) return 1;
  for (glm::ivec2 size; glfwWindowShouldClose(window) == 0; glfwPollEvents()) {
    glfwSetTime(0);
    glfwGetFramebufferSize(window, &size.x, &size.y);
    glViewport(0, 0, size.x, size.y);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    const float aspect = size.y > 0 ? float(size.x) / float(size.y) : 1;
    const auto camera = mote::Camera::look_at({0, 1, 4}, {0, 1, 0}, {.fov = 60, .aspect = aspect});
    if (renderer.draw(world, camera)) glfwSwapBuffers(window);
    world.update(glfwGetTime());
  }
}
