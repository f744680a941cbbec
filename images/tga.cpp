#include "images/tga.hpp"

#include "images/byte_cursor.hpp"

namespace mote::images {
namespace {

std::uint64_t tga_descriptor(std::string_view bytes) {
  ByteCursor header = {bytes};
  header.take(17);
  return header.byte();
}

// From the extension area of version 2, or 0 without one.
std::uint64_t attributes_type(std::string_view bytes) {
  using namespace std::string_view_literals;
  constexpr std::size_t kFooterBytes = 26;
  constexpr std::size_t kTypeAt = 494;
  if (bytes.size() < kFooterBytes || !bytes.ends_with("TRUEVISION-XFILE.\0"sv)) return 0;
  const std::uint64_t area = ByteCursor{bytes.substr(bytes.size() - kFooterBytes)}.little_endian(4);
  if (area == 0 || area + kTypeAt >= bytes.size() - kFooterBytes) return 0;
  return ByteCursor{bytes.substr(area + kTypeAt)}.byte();
}

}  // namespace

Alpha tga_alpha(std::string_view bytes) {
  switch (attributes_type(bytes)) {
    case 1:
    case 2: return Alpha::Unused;
    case 3: return Alpha::Straight;
    case 4: return Alpha::Premultiplied;
    default: break;
  }
  // The count of alpha bits is of the pixels, so a palette's colours may have alpha without it.
  const bool has_alpha_bits = (tga_descriptor(bytes) & 0xF) != 0;
  const bool is_indexed = (bytes[2] & 3) == 1;
  return has_alpha_bits || is_indexed ? Alpha::Straight : Alpha::Unused;
}

Orientation tga_orientation(std::string_view bytes) {
  return (tga_descriptor(bytes) & 0x10) != 0 ? Orientation::TopRight : Orientation::TopLeft;
}

}  // namespace mote::images
