// A few colours that stand for all those of some pictures.
#pragma once

#include <span>
#include <vector>

#include "tools/pictures/image.hpp"

namespace mote::tools {

class Palette {
 public:
  // Of from 1 to `most` colours; `most` is at most 256. Alpha is ignored.
  Palette(std::span<const Image> images, std::size_t most);

  [[nodiscard]] std::span<const glm::u8vec3> colors() const { return colors_; }

  // A colour's index for each pixel. The dither is ordered, so what holds still in an animation
  // does not shimmer.
  [[nodiscard]] std::vector<std::uint8_t> indices(const Image& image) const;

 private:
  [[nodiscard]] std::uint8_t dither(const glm::ivec3& color, float threshold) const;

  std::vector<glm::u8vec3> colors_;
  std::vector<std::uint8_t> nearest_;  // for each cell of the colour cube
};

}  // namespace mote::tools
