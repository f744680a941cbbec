#include "sprites.hpp"

#include <array>
#include <glm/gtc/type_ptr.hpp>
#include <stdexcept>
#include <string>
#include <utility>

namespace flat {
namespace {

constexpr float kSquare = 8;

constexpr const char* kVertexShader = R"(#version 330 core
uniform mat4 projection;
uniform vec4 box;  // its corner and size
void main() {
  gl_Position = projection * vec4(box.xy + box.zw * vec2(gl_VertexID % 2, gl_VertexID / 2), 0.0, 1.0);
}
)";

constexpr const char* kFragmentShader = R"(#version 330 core
uniform vec3 color;
out vec4 result;
void main() { result = vec4(color, 1.0); }
)";

constexpr std::array<std::string_view, 10> kDigits = {
    "#### ## ## ####", " # ##  #  # ###", "###  #####  ###", "###  ####  ####", "# ## ####  #  #",
    "####  ###  ####", "####  #### ####", "###  #  #  #  #", "#### ##### ####", "#### ####  ####"};

}  // namespace

Sprites::Sprites(const glm::mat4& projection) : program_(glCreateProgram()) {
  for (const auto& [stage, source] : {std::pair(GL_VERTEX_SHADER, kVertexShader),
                                      std::pair(GL_FRAGMENT_SHADER, kFragmentShader)}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program_, shader);
  }
  glLinkProgram(program_);
  GLint linked = GL_FALSE;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked != GL_TRUE) throw std::runtime_error("GL refused the sprites' shaders");

  // This state is set once. Mote puts back whatever it changes.
  glGenVertexArrays(1, &vertex_array_);
  glBindVertexArray(vertex_array_);
  glUseProgram(program_);
  glUniformMatrix4fv(glGetUniformLocation(program_, "projection"), 1, GL_FALSE,
                     glm::value_ptr(projection));
}

void Sprites::fill(glm::vec2 corner, glm::vec2 size, const glm::vec3& color) const {
  glUniform4f(glGetUniformLocation(program_, "box"), corner.x, corner.y, size.x, size.y);
  glUniform3fv(glGetUniformLocation(program_, "color"), 1, &color.x);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void Sprites::draw(std::string_view art, int columns, glm::vec2 corner,
                   const glm::vec3& color) const {
  for (int square = 0; square < std::ssize(art); ++square) {
    if (art[square] == '#')
      fill(corner + kSquare * glm::vec2(square % columns, square / columns), glm::vec2(kSquare),
           color);
  }
}

void Sprites::draw_number(int number, glm::vec2 corner, const glm::vec3& color) const {
  for (const char digit : std::to_string(number)) {
    draw(kDigits[digit - '0'], 3, corner, color);
    corner.x += 4 * kSquare;
  }
}

}  // namespace flat
