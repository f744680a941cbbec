// A figure of boxes that runs in a circle. It stands in for a game's skinned model.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <vector>

#include "level.hpp"

namespace game {

class Runner {
 public:
  void run(float dt) { seconds_ += dt; }

  // Of its feet, and the way that it faces, which is its own -Z.
  [[nodiscard]] mote::Transform place() const;
  // In the world, for drawing.
  [[nodiscard]] std::vector<Box> limbs() const;
  // Its vertices as they are now, in its own axes.
  [[nodiscard]] std::vector<glm::vec3> vertices() const;
  // Three to a triangle, anticlockwise from outside.
  [[nodiscard]] const std::vector<std::uint32_t>& indices() const { return indices_; }

 private:
  static std::vector<std::uint32_t> make_indices();

  float seconds_ = 0;
  std::vector<std::uint32_t> indices_ = make_indices();
};

}  // namespace game
