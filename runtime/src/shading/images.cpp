#include "runtime/src/shading/images.hpp"

#include <algorithm>

#include "mote/builtin_images.hpp"
#include "mote/shading.hpp"

namespace mote::shading {

bool may_fringe(std::span<const std::uint8_t> pixels) {
  bool colors_differ = false;
  bool alphas_differ = false;
  for (std::size_t at = 0; at < pixels.size(); ++at)
    (at % 4 == 3 ? alphas_differ : colors_differ) |= pixels[at] != pixels[at % 4];
  return colors_differ && alphas_differ;
}

std::vector<std::uint8_t> halved(const std::uint8_t* pixels, std::size_t width, std::size_t height,
                                 bool by_alpha) {
  const std::size_t columns = std::max<std::size_t>(width / 2, 1);
  const std::size_t rows = std::max<std::size_t>(height / 2, 1);
  std::vector<std::uint8_t> half;
  half.reserve(4 * columns * rows);
  for (std::size_t index = 0; index < columns * rows; ++index) {
    const std::size_t column = index % columns;
    const std::size_t row = index / columns;
    std::array<std::uint32_t, 4> sums{};
    std::uint32_t weights = 0;
    std::uint32_t count = 0;
    for (std::size_t y = row * height / rows; y < (row + 1) * height / rows; ++y) {
      for (std::size_t x = column * width / columns; x < (column + 1) * width / columns; ++x) {
        const std::uint8_t* texel = pixels + 4 * (y * width + x);
        const std::uint32_t weight = by_alpha ? 1024U * texel[3] + 1 : 1;
        for (std::size_t part = 0; part < 3; ++part) sums[part] += texel[part] * weight;
        sums[3] += texel[3];
        weights += weight;
        ++count;
      }
    }
    for (std::size_t part = 0; part < 4; ++part) {
      const std::uint32_t whole = std::max(part < 3 ? weights : count, 1U);
      half.push_back(static_cast<std::uint8_t>((sums[part] + whole / 2) / whole));
    }
  }
  return half;
}

PreparedImage prepare_image(const TextureInfo& texture) {
  PreparedImage image;
  if (texture.pixels.empty()) {
    TextureImage painted = builtin_image(texture.name);  // its clear texels are coloured
    const auto side = static_cast<std::uint32_t>(painted.side);
    image.levels.push_back({side, side, std::move(painted.pixels)});
  } else {
    image.levels.push_back(
        {texture.width, texture.height, {texture.pixels.begin(), texture.pixels.end()}});
    if (!texture.unweighted && may_fringe(texture.pixels)) image.flags = kMayFringe;
  }
  while (image.levels.back().pixels.size() > 4) {
    const auto& [width, height, pixels] = image.levels.back();
    image.levels.push_back({std::max(width / 2, 1U), std::max(height / 2, 1U),
                            halved(pixels.data(), width, height, image.flags == kMayFringe)});
  }
  return image;
}

}  // namespace mote::shading
