// Decodes sRGB as the shaders do: what is above 1 stays as it is.
#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

namespace mote::shading {

inline glm::vec3 to_linear(const glm::vec3& color) {
  return glm::mix(glm::convertSRGBToLinear(glm::min(color, 1.0F)), color,
                  glm::greaterThan(color, glm::vec3(1)));
}

}  // namespace mote::shading
