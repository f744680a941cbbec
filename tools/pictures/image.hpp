// Pictures in memory, and their files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <glm/gtc/type_precision.hpp>
#include <ostream>
#include <vector>

namespace mote::tools {

inline constexpr int kLargestSide = 16384;  // pixels

using Pixel = glm::u8vec4;

// RGBA, top row first.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;

  [[nodiscard]] Pixel at(int x, int y) const {
    const std::uint8_t* bytes = &pixels[offset(x, y)];
    return {bytes[0], bytes[1], bytes[2], bytes[3]};
  }
  void set(int x, int y, const Pixel& pixel) {
    for (glm::length_t channel = 0; channel < 4; ++channel)
      pixels[offset(x, y) + channel] = pixel[channel];
  }
  [[nodiscard]] std::size_t offset(int x, int y) const {
    return 4 * (static_cast<std::size_t>(y) * width + x);
  }
};

// `paint(x, y)` gives each Pixel.
template <class Paint>
Image paint_image(int width, int height, Paint paint) {
  Image image = {width, height, std::vector<std::uint8_t>(std::size_t{4} * width * height)};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) image.set(x, y, paint(x, y));
  }
  return image;
}

// Reads the textures of one effect, which share a limit on their area.
class TextureReader {
 public:
  static constexpr std::int64_t kLargestSquare = 8192;  // pixels a side

  explicit TextureReader(std::size_t pixels = 2 * kLargestSquare * kLargestSquare)
      : pixels_in_all_(pixels) {}

  // PNG, JPEG, TGA, BMP, GIF or DDS. Throws BadInput with the cause.
  Image read(const std::filesystem::path& path);

 private:
  std::size_t pixels_in_all_;
  std::size_t pixels_read_ = 0;
};

// A failure is left in the stream's state.
void write_png(const Image& image, std::ostream& out);

}  // namespace mote::tools
