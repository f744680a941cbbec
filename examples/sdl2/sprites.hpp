// Stands in for a 2D game's sprite renderer. Lengths are pixels, from the window's top left.
#pragma once

#include <epoxy/gl.h>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <string_view>

namespace flat {

// Its GL objects last as long as the context, which must be current for as long as it does.
class Sprites {
 public:
  // Throws if GL refuses its shaders.
  explicit Sprites(const glm::mat4& projection);

  // `art` has a letter for each square of 8 pixels, `columns` to a row. Those
  // that are '#' are painted.
  void draw(std::string_view art, int columns, glm::vec2 corner, const glm::vec3& color) const;
  void draw_number(int number, glm::vec2 corner, const glm::vec3& color) const;
  void fill(glm::vec2 corner, glm::vec2 size, const glm::vec3& color) const;

 private:
  GLuint program_;
  GLuint vertex_array_ = 0;
};

}  // namespace flat
