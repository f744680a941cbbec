#include "images/image_data.hpp"

#include <algorithm>
#include <string>

#include "images/byte_cursor.hpp"
#include "images/inflater.hpp"

namespace mote::images {
namespace {

// Some writers pad their data.
constexpr std::size_t kPaddingBytes = 64 << 10;

}  // namespace

void check_xcode_png_data(std::string_view bytes, ImageSize declared) {
  ByteCursor file = {bytes};
  file.take(8);
  std::string packed;
  for (std::string_view type; type != "IEND";) {
    const std::size_t length = file.big_endian(4);
    type = file.take(4);
    const std::string_view data = file.take(length);
    if (type == "IDAT") packed += data;
    file.take(4);  // the checksum
  }

  // A pixel has up to 8 bytes. The rest is for the rows' filters, and for the blocks, which take
  // time even if they are empty.
  constexpr std::size_t kCostOfBlock = 128;
  const std::size_t most =
      (9 * declared.area()) + (kCostOfBlock * 8 * declared.height) + kPaddingBytes;
  Inflater inflater(packed, Inflater::Wrapper::None);
  for (std::size_t cost = 0; !inflater.done();) {
    cost += inflater.next().size() + kCostOfBlock;
    if (cost > most) declared.refuse_excess_data();
  }
}

// stb_image makes up the pixels of a TGA or a BMP that is cut short, even from stale memory.
void check_tga_data(std::string_view bytes, ImageSize declared) {
  ByteCursor file = {bytes};
  const std::size_t label_bytes = file.byte();
  const bool has_palette = file.byte() != 0;
  const bool has_runs = (file.byte() & 8) != 0;
  file.take(2);
  const std::size_t colors = file.little_endian(2);
  const std::size_t color_bytes = (file.byte() + 7) / 8;
  file.take(8);
  const std::size_t pixel_bytes = (file.byte() + 7) / 8;
  file.take(1 + label_bytes + (has_palette ? colors * color_bytes : 0));
  if (!has_runs) file.take(pixel_bytes * declared.area());
  for (std::size_t pixels = 0; has_runs && pixels < declared.area();) {
    const std::size_t head = file.byte();
    const std::size_t count = std::min((head & 0x7F) + 1, declared.area() - pixels);
    file.take(pixel_bytes * ((head & 0x80) != 0 ? 1 : count));
    pixels += count;
  }
}

void check_bmp_data(std::string_view bytes, ImageSize declared) {
  constexpr std::size_t kOldestHeaderBytes = 12;
  ByteCursor file = {bytes};
  file.take(10);
  const std::size_t pixels_at = file.little_endian(4);
  file.take(file.little_endian(4) == kOldestHeaderBytes ? 6 : 10);
  const std::size_t row_bytes = (file.little_endian(2) * declared.width + 7) / 8;
  const std::size_t stride = (row_bytes + 3) / 4 * 4;
  ByteCursor{bytes}.take(pixels_at + stride * (declared.height - 1) + row_bytes);
}

}  // namespace mote::images
