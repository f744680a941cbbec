#include "compiler/src/import/image.hpp"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <memory>

#include "compiler/src/import/limits.hpp"

namespace mote::importer {

Image::Image(std::int64_t columns, std::int64_t rows)
    : width(static_cast<int>(columns)), height(static_cast<int>(rows)) {
  if (std::min(columns, rows) < 1 || std::max(columns, rows) > kMaxImageSide) {
    throw ImageError(fmt::format("is {} by {} pixels, and each side must be from 1 to {}", columns,
                                 rows, kMaxImageSide));
  }
  pixels.resize(static_cast<std::size_t>(4 * columns * rows));
}

std::string_view portable_extension(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return ".png";
  return bytes.starts_with("\xFF\xD8") ? ".jpg" : "";
}

Image decode_image(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("II*\0"sv) || bytes.starts_with("MM\0*"sv)) return decode_tiff(bytes);
  if (bytes.starts_with("DDS ")) return decode_dds(bytes);
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(data, size, &width, &height, &channels) == 0)
    throw ImageError("is not a PNG, JPEG, TGA, BMP, GIF, TIFF or DDS image");
  Image image(width, std::abs(std::int64_t{height}));  // a BMP's is negative if it runs downwards
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, size, &width, &height, &channels, 4), stbi_image_free);
  if (pixels == nullptr || width != image.width || height != image.height)
    throw ImageError("is damaged");
  std::copy_n(pixels.get(), image.pixels.size(), image.pixels.begin());
  return image;
}

std::string encode_png(const Image& image) {
  std::string png;
  const auto append = [](void* text, void* bytes, int count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
  };
  if (stbi_write_png_to_func(append, &png, image.width, image.height, 4, image.pixels.data(), 0) ==
      0)
    throw ImageError("cannot be written as a PNG");
  return png;
}

}  // namespace mote::importer
