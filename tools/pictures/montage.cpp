#include "tools/pictures/montage.hpp"

#include <stb_easy_font.h>

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace mote::tools {
namespace {

// A mean in which each colour counts by its opacity.
class PixelMean {
 public:
  void add(const Pixel& pixel, double weight = 1) {
    color_ += glm::dvec3(pixel) * (pixel.a * weight);
    alpha_ += pixel.a * weight;
    weight_ += weight;
  }
  [[nodiscard]] bool is_clear() const { return alpha_ == 0; }
  [[nodiscard]] Pixel value() const {
    return is_clear() ? Pixel(0) : Pixel(glm::dvec4(color_ / alpha_, alpha_ / weight_) + 0.5);
  }

 private:
  glm::dvec3 color_{0};
  double alpha_ = 0;
  double weight_ = 0;
};

// From `low` up to `high`, as far as that lies in the image.
PixelMean mean_of(const Image& image, glm::ivec2 low, glm::ivec2 high) {
  PixelMean mean;
  for (int y = std::max(low.y, 0); y < std::min(high.y, image.height); ++y) {
    for (int x = std::max(low.x, 0); x < std::min(high.x, image.width); ++x)
      mean.add(image.at(x, y));
  }
  return mean;
}

void fill(Image& image, glm::ivec2 low, glm::ivec2 high, const Pixel& color) {
  for (int y = std::max(low.y, 0); y < std::min(high.y, image.height); ++y) {
    for (int x = std::max(low.x, 0); x < std::min(high.x, image.width); ++x) image.set(x, y, color);
  }
}

}  // namespace

Image shrink(const Image& image, int factor) {
  if (factor == 1) return image;
  return paint_image(image.width / factor, image.height / factor, [&](int x, int y) {
    const glm::ivec2 corner = glm::ivec2(x, y) * factor;
    return mean_of(image, corner, corner + factor).value();
  });
}

Image cross_fade(const Image& from, const Image& to, float share) {
  return paint_image(from.width, from.height, [&](int x, int y) {
    PixelMean mean;
    mean.add(from.at(x, y), 1 - share);
    mean.add(to.at(x, y), share);
    return mean.value();
  });
}

void bleed_colors(Image& image) {
  const PixelMean whole = mean_of(image, {0, 0}, {image.width, image.height});
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      if (image.at(x, y).a != 0) continue;
      const PixelMean around = mean_of(image, {x - 1, y - 1}, {x + 2, y + 2});
      image.set(x, y, {glm::u8vec3((around.is_clear() ? whole : around).value()), 0});
    }
  }
}

void add_caption(Image& image, std::string text) {
  // The font gives each stroke as a rectangle, clockwise from its top left.
  struct Corner {
    float x, y, z;
    std::uint32_t color;
  };
  std::vector<std::array<Corner, 4>> strokes(16 * text.size());
  strokes.resize(stb_easy_font_print(3, 3, text.data(), nullptr, strokes.data(),
                                     static_cast<int>(std::span(strokes).size_bytes())));
  const int scale = 1 + std::min(image.width, image.height) / 200;
  for (const int edge : {1, 0}) {
    const Pixel color = edge == 0 ? Pixel(255) : Pixel(0, 0, 0, 255);
    for (const auto& corners : strokes) {
      fill(image, glm::ivec2(corners[0].x, corners[0].y) * scale - edge,
           glm::ivec2(corners[2].x, corners[2].y) * scale + edge, color);
    }
  }
}

void add_border(Image& image) {
  const glm::ivec2 size(image.width, image.height);
  const Pixel grey(96, 96, 96, 255);
  fill(image, {size.x - 1, 0}, size, grey);
  fill(image, {0, size.y - 1}, size, grey);
}

Image arrange(std::span<const Image> frames, glm::ivec2 grid) {
  const int width = frames[0].width;
  const int height = frames[0].height;
  return paint_image(width * grid.x, height * grid.y, [&](int x, int y) {
    const std::size_t cell = y / height * grid.x + x / width;
    return cell < frames.size() ? frames[cell].at(x % width, y % height) : Pixel(0);
  });
}

}  // namespace mote::tools
