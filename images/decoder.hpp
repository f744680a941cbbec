// Decodes image files from anywhere, in bounded time and memory. A few bytes can declare gigabytes
// of pixels, so the caller sees the size first, and applies its own limit.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace mote::images {

// Its text finishes a sentence that starts with the image, as in "is damaged".
struct ImageError : std::runtime_error {
  using runtime_error::runtime_error;
};

enum class ImageFormat : std::uint8_t { Unknown, Png, Jpeg, Gif, Bmp, Tga, Tiff, Dds };

// In pixels.
struct ImageSize {
  [[nodiscard]] std::size_t area() const { return static_cast<std::size_t>(width * height); }
  // Throws ImageError, for a file of this size that would unpack to much more.
  [[noreturn]] void refuse_excess_data() const;

  std::int64_t width = 0;
  std::int64_t height = 0;
};

ImageFormat image_format_of(std::string_view bytes);

// As it is shown, so a JPEG that is stored on its side has its sides swapped. None unless it has a
// sound header, and is a PNG, JPEG, GIF, BMP, TGA or DDS.
std::optional<ImageSize> declared_size(std::string_view bytes);

// RGBA with straight alpha, the top row first. Throws ImageError.
std::vector<std::uint8_t> decode_pixels(std::string_view bytes, ImageSize declared);

}  // namespace mote::images
