#include "compiler/src/images/image_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "compiler/src/images/inflater.hpp"

namespace mote::images {
namespace {

// Some writers pad their data.
constexpr std::size_t kPaddingBytes = 64 << 10;
constexpr int kMaxJpegScans = 64;

// Takes bytes from the front, and throws ImageError at the end.
struct ByteCursor {
  std::string_view take(std::size_t count) {
    if (count > rest.size()) throw ImageError("is cut short");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  }

  std::size_t big_endian(std::size_t count) {
    std::size_t number = 0;
    for (const char byte : take(count)) number = number << 8 | static_cast<unsigned char>(byte);
    return number;
  }

  std::size_t little_endian(std::size_t count) {
    std::size_t number = 0;
    for (std::size_t i = 0; i < count; ++i) number |= byte() << (8 * i);
    return number;
  }

  std::size_t byte() { return big_endian(1); }

  std::string_view rest;
};

void skip_gif_palette(ByteCursor& file, std::size_t flags) {
  if ((flags & 0x80) != 0) file.take(std::size_t{6} << (flags & 7));
}

std::string take_gif_blocks(ByteCursor& file) {
  std::string joined;
  while (const std::size_t length = file.byte()) joined += file.take(length);
  return joined;
}

// Leaves `file` at the first frame's data.
void skip_gif_header(ByteCursor& file) {
  constexpr std::size_t kFrameControl = 0xF9;
  file.take(10);
  const std::size_t flags = file.byte();
  file.take(2);
  skip_gif_palette(file, flags);
  for (std::size_t mark = file.byte(); mark != ','; mark = file.byte()) {
    if (mark != '!' || (file.byte() == kFrameControl && !file.rest.starts_with('\4')))
      throw ImageError("is damaged");
    take_gif_blocks(file);
  }
  file.take(8);
  skip_gif_palette(file, file.byte());
}

}  // namespace

void check_png_data(std::string_view bytes, ImageSize declared) {
  ByteCursor file = {bytes};
  file.take(8);
  std::string packed;
  std::size_t wrapper_bytes = 2;  // zlib's, which Xcode's form of PNG lacks
  for (std::string_view type; type != "IEND";) {
    const std::size_t length = file.big_endian(4);
    type = file.take(4);
    const std::string_view data = file.take(length);
    if (type == "IDAT") packed += data;
    if (type == "CgBI") wrapper_bytes = 0;
    file.take(4);  // the checksum
  }
  ByteCursor stream = {packed};
  stream.take(wrapper_bytes);

  // A pixel has up to 8 bytes. The rest is for the rows' filters, and for the blocks, which take
  // time even if they are empty.
  constexpr std::size_t kCostOfBlock = 128;
  const std::size_t most =
      (9 * declared.area()) + (kCostOfBlock * 8 * declared.height) + kPaddingBytes;
  Inflater inflater(stream.rest, Inflater::Wrapper::None);
  for (std::size_t cost = 0; !inflater.done();) {
    cost += inflater.next().size() + kCostOfBlock;
    if (cost > most) declared.refuse_excess_data();
  }
}

// Follows the LZW codes of the first frame, and adds up the lengths that they stand for.
void check_gif_data(std::string_view bytes, ImageSize declared) {
  constexpr std::size_t kWidestCode = 12;
  constexpr std::size_t kCodes = std::size_t{1} << kWidestCode;
  ByteCursor file = {bytes};
  skip_gif_header(file);
  const std::size_t pixel_bits = file.byte();
  if (pixel_bits < 1 || pixel_bits > 8) throw ImageError("is damaged");
  const std::string data = take_gif_blocks(file);

  const std::size_t clear = std::size_t{1} << pixel_bits;
  const std::size_t stop = clear + 1;
  std::vector<std::size_t> lengths(stop + 1, 1);  // of each code so far
  std::size_t width = pixel_bits + 1;
  std::size_t previous = 0;  // the length of the code before; 0 after a clear
  std::size_t pixels = 0;
  for (std::size_t bit = 0; bit + width <= 8 * data.size();) {
    std::size_t code = 0;
    for (std::size_t i = 0; i < width; ++i, ++bit)
      code |= (std::size_t{static_cast<unsigned char>(data[bit / 8])} >> (bit % 8) & 1) << i;
    if (code == stop) return;
    if (code == clear) {
      lengths.resize(stop + 1);
      width = pixel_bits + 1;
      previous = 0;
      continue;
    }
    if (previous != 0 && lengths.size() < kCodes) lengths.push_back(previous + 1);
    if (code >= lengths.size()) throw ImageError("is damaged");
    previous = lengths[code];
    pixels += previous;
    if (pixels > declared.area() + kPaddingBytes) declared.refuse_excess_data();
    if (lengths.size() == std::size_t{1} << width && width < kWidestCode) ++width;
  }
}

// Each scan goes over the whole picture, even one that has no data.
void check_jpeg_data(std::string_view bytes) {
  constexpr std::size_t kFirstRestart = 0xD0;
  constexpr std::size_t kEnd = 0xD9;
  constexpr std::size_t kScan = 0xDA;
  ByteCursor file = {bytes};
  for (int scans = 0; scans <= kMaxJpegScans;) {
    file.take(file.rest.find('\xFF'));
    file.take(file.rest.find_first_not_of('\xFF'));
    const std::size_t marker = file.byte();
    if (marker == kEnd) return;
    if (marker == kScan) ++scans;
    const bool has_length = marker != 0 && (marker < kFirstRestart || marker > kEnd);
    if (has_length) file.take(file.big_endian(2) - 2);
  }
  throw ImageError(fmt::format("is a JPEG of more than {} scans", kMaxJpegScans));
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
