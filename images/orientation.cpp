#include "images/orientation.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <memory>
#include <new>

#include "images/byte_cursor.hpp"

namespace mote::images {
namespace {

// Empty if there is none. libexif would take the first APP1 segment, which may be XMP.
std::string_view exif_segment(std::string_view jpeg) {
  using namespace std::string_view_literals;
  constexpr std::uint64_t kApp1 = 0xE1;
  constexpr std::uint64_t kFirstScan = 0xDA;
  for (ByteCursor file = {jpeg.substr(2)}; file.rest.size() >= 4 && file.byte() == 0xFF;) {
    if (file.rest[0] == '\xFF') continue;  // padding
    const std::uint64_t marker = file.byte();
    const std::uint64_t length = file.big_endian(2) - 2;  // it counts itself
    if (marker == kFirstScan || length > file.rest.size()) break;
    const std::string_view segment = file.take(length);
    if (marker == kApp1 && segment.starts_with("Exif\0\0"sv)) return segment;
  }
  return {};
}

bool swaps_sides(Orientation orientation) { return orientation >= Orientation::LeftTop; }

}  // namespace

Orientation orientation_of(unsigned number) {
  return number >= 1 && number <= 8 ? static_cast<Orientation>(number) : Orientation::TopLeft;
}

Orientation jpeg_orientation(std::string_view bytes) {
  const std::string_view segment = exif_segment(bytes);
  if (segment.empty()) return Orientation::TopLeft;
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(segment.data()),
                              static_cast<unsigned>(segment.size())),
      exif_data_unref);
  if (exif == nullptr) throw std::bad_alloc();
  const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2)
    return Orientation::TopLeft;
  return orientation_of(exif_get_short(entry->data, exif_data_get_byte_order(exif.get())));
}

ImageSize turned_size(Orientation orientation, ImageSize size) {
  return swaps_sides(orientation) ? ImageSize{size.height, size.width} : size;
}

std::vector<std::uint8_t> set_upright(Orientation orientation, ImageSize stored,
                                      std::vector<std::uint8_t> pixels) {
  using enum Orientation;
  if (orientation == TopLeft) return pixels;
  const bool from_right = orientation == TopRight || orientation == BottomRight ||
                          orientation == RightTop || orientation == RightBottom;
  const bool from_bottom = orientation == BottomRight || orientation == BottomLeft ||
                           orientation == RightBottom || orientation == LeftBottom;
  const ImageSize shown = turned_size(orientation, stored);
  std::vector<std::uint8_t> upright(pixels.size());
  for (std::int64_t y = 0; y < shown.height; ++y) {
    for (std::int64_t x = 0; x < shown.width; ++x) {
      const std::int64_t across = from_right ? shown.width - 1 - x : x;
      const std::int64_t down = from_bottom ? shown.height - 1 - y : y;
      const std::int64_t source =
          swaps_sides(orientation) ? across * stored.width + down : down * stored.width + across;
      std::copy_n(&pixels[4 * source], 4, &upright[4 * (y * shown.width + x)]);
    }
  }
  return upright;
}

}  // namespace mote::images
