#include "compiler/src/import/image.hpp"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <memory>

#include "compiler/src/import/image_data.hpp"
#include "compiler/src/import/limits.hpp"

namespace mote::importer {
namespace {

enum class ImageFormat : std::uint8_t { Unknown, Png, Jpeg, Gif, Bmp, Tga, Tiff, Dds };

// stb_image knows more than these, and hangs on some of them.
ImageFormat image_format_of(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\x89PNG")) return ImageFormat::Png;
  if (bytes.starts_with("\xFF\xD8")) return ImageFormat::Jpeg;
  if (bytes.starts_with("GIF8")) return ImageFormat::Gif;
  if (bytes.starts_with("BM")) return ImageFormat::Bmp;
  if (bytes.starts_with("II*\0"sv) || bytes.starts_with("MM\0*"sv)) return ImageFormat::Tiff;
  if (bytes.starts_with("DDS ")) return ImageFormat::Dds;
  // A TGA has no signature. Its second byte says whether it has a palette.
  return bytes.size() > 1 && (bytes[1] == 0 || bytes[1] == 1) ? ImageFormat::Tga
                                                              : ImageFormat::Unknown;
}

}  // namespace

Image::Image(std::int64_t columns, std::int64_t rows)
    : width(static_cast<int>(columns)), height(static_cast<int>(rows)) {
  if (std::min(columns, rows) < 1 || std::max(columns, rows) > kMaxImageSide) {
    throw ImageError(fmt::format("is {} by {} pixels, and each side must be from 1 to {}", columns,
                                 rows, kMaxImageSide));
  }
  pixels.resize(static_cast<std::size_t>(4 * columns * rows));
}

void Image::refuse_excess_data() const {
  throw ImageError(fmt::format("holds far more data than its {} by {} pixels", width, height));
}

std::string_view portable_extension(std::string_view bytes) {
  const ImageFormat format = image_format_of(bytes);
  return format == ImageFormat::Png ? ".png" : format == ImageFormat::Jpeg ? ".jpg" : "";
}

Image decode_image(std::string_view bytes) {
  const ImageFormat format = image_format_of(bytes);
  if (format == ImageFormat::Tiff) return decode_tiff(bytes);
  if (format == ImageFormat::Dds) return decode_dds(bytes);
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  int channels = 0;
  if (format == ImageFormat::Unknown ||
      stbi_info_from_memory(data, size, &width, &height, &channels) == 0)
    throw ImageError("is not a PNG, JPEG, TGA, BMP, GIF, TIFF or DDS image");
  Image image(width, std::abs(std::int64_t{height}));  // a BMP's is negative if it runs downwards
  if (format == ImageFormat::Png) check_png_data(bytes, image);
  if (format == ImageFormat::Gif) check_gif_data(bytes, image);
  if (format == ImageFormat::Jpeg) check_jpeg_data(bytes);
  if (format == ImageFormat::Bmp) check_bmp_data(bytes, image);
  if (format == ImageFormat::Tga) check_tga_data(bytes, image);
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
