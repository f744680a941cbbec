#include "images/decoder.hpp"

#include <fmt/format.h>
#include <stb_image.h>

#include <cstdlib>
#include <memory>

#include "images/codecs.hpp"
#include "images/dds.hpp"
#include "images/image_data.hpp"
#include "images/orientation.hpp"
#include "images/tga.hpp"

namespace mote::images {

void ImageSize::refuse_excess_data() const {
  throw ImageError(fmt::format("holds far more data than its {} by {} pixels", width, height));
}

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

std::optional<ImageSize> declared_size(std::string_view bytes) {
  const ImageFormat format = image_format_of(bytes);
  if (format == ImageFormat::Dds) return dds_size(bytes);
  int width = 0;
  int height = 0;
  if (format == ImageFormat::Unknown ||
      stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(bytes.size()), &width, &height, nullptr) == 0)
    return std::nullopt;
  if (format == ImageFormat::Jpeg) return turned_size(jpeg_orientation(bytes), {width, height});
  return ImageSize{width, std::abs(std::int64_t{height})};  // a BMP's sign is its row order
}

std::vector<std::uint8_t> decode_pixels(std::string_view bytes, ImageSize declared) {
  const ImageFormat format = image_format_of(bytes);
  if (format == ImageFormat::Dds) return decode_dds(bytes, declared);
  if (format == ImageFormat::Jpeg) {
    const Orientation orientation = jpeg_orientation(bytes);
    const ImageSize stored = turned_size(orientation, declared);
    Pixels pixels(4 * stored.area());
    decode_jpeg(bytes, stored, pixels);
    return set_upright(orientation, stored, std::move(pixels));
  }
  // Xcode rewrites the PNGs of an app as premultiplied BGRA, which is no longer PNG.
  const bool is_xcodes = format == ImageFormat::Png && bytes.substr(12, 4) == "CgBI";
  if (format != ImageFormat::Bmp && format != ImageFormat::Tga && !is_xcodes) {
    Pixels pixels(4 * declared.area());
    if (format == ImageFormat::Png) decode_png(bytes, pixels);
    if (format == ImageFormat::Gif) decode_gif(bytes, declared, pixels);
    return pixels;
  }
  if (is_xcodes) check_xcode_png_data(bytes, declared);
  if (format == ImageFormat::Bmp) check_bmp_data(bytes, declared);
  if (format == ImageFormat::Tga) check_tga_data(bytes, declared);
  stbi_convert_iphone_png_to_rgb(1);
  stbi_set_unpremultiply_on_load(1);
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(bytes.size()), &width, &height, nullptr, 4),
      stbi_image_free);
  if (pixels == nullptr || width != declared.width || height != declared.height)
    throw ImageError("is damaged");
  Pixels copy(pixels.get(), pixels.get() + 4 * declared.area());
  if (format != ImageFormat::Tga) return copy;
  straighten_alpha(tga_alpha(bytes), copy);
  return set_upright(tga_orientation(bytes), declared, std::move(copy));
}

}  // namespace mote::images
