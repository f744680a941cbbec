// Pictures in memory.
#pragma once

#include <cstdint>

#include <string>
#include <string_view>
#include <vector>

#include "images/decoder.hpp"

namespace mote::importer {

using images::ImageError;

struct Image {
  // Throws ImageError if it would be empty or too large.
  Image(std::int64_t columns, std::int64_t rows);

  [[nodiscard]] std::size_t area() const { return pixels.size() / 4; }

  int width;
  int height;
  std::vector<std::uint8_t> pixels;  // RGBA with straight alpha, the top row first
};

// The extension that suits the content, or an empty one for a format that should become a PNG.
std::string_view portable_extension(std::string_view bytes);

// PNG, JPEG, TGA, BMP, GIF, TIFF or DDS. Both throw ImageError.
Image decode_image(std::string_view bytes);
Image decode_tiff(std::string_view bytes);

// Unpacks what zlib or gzip has wrapped. Throws ImageError, also past `most_bytes`.
std::string inflated(std::string_view packed, std::size_t most_bytes);

std::string encode_png(const Image& image);

}  // namespace mote::importer
