// The first picture of a DDS file, which Torque and OGRE games often use: DXT1 to DXT5, or plain.

#include <array>
#include <bit>

#include "importers/common/image.hpp"

namespace mote::importer {
namespace {

using Texel = std::array<std::uint32_t, 4>;

// Where things are in the file.
constexpr std::size_t kHeightAt = 12;
constexpr std::size_t kWidthAt = 16;
constexpr std::size_t kFormatFlagsAt = 80;
constexpr std::size_t kCodeAt = 84;
constexpr std::size_t kBitCountAt = 88;
constexpr std::size_t kMasksAt = 92;
constexpr std::size_t kPixelsAt = 128;

constexpr std::uint64_t kHasAlpha = 0x3;
constexpr std::uint64_t kHasCode = 0x4;
constexpr std::uint64_t kIsGrey = 0x20000;

std::uint64_t little_endian(std::string_view bytes, std::size_t at, std::size_t count) {
  if (at + count > bytes.size()) throw ImageError("is a DDS that is cut short");
  std::uint64_t number = 0;
  while (count-- > 0) number = number << 8 | static_cast<unsigned char>(bytes[at + count]);
  return number;
}

// The masked bits, widened to run from 0 to 255.
std::uint32_t masked(std::uint64_t bits, std::uint64_t mask) {
  if (mask == 0) return 255;
  const int shift = std::countr_zero(mask);
  const std::uint64_t full = mask >> shift;
  return static_cast<std::uint32_t>((((bits & mask) >> shift) * 255 + full / 2) / full);
}

Texel block_color(std::uint64_t block, std::size_t texel, bool may_be_clear) {
  const std::uint64_t first = block & 0xFFFF;
  const std::uint64_t second = block >> 16 & 0xFFFF;
  const auto code = static_cast<std::uint32_t>(block >> (32 + 2 * texel) & 3);
  const std::uint32_t steps = may_be_clear && first <= second ? 2 : 3;
  if (code > steps) return {};
  const std::uint32_t share = code == 0 ? 0 : code == 1 ? steps : code - 1;
  const auto channel = [&](std::uint64_t mask) {
    return (masked(first, mask) * (steps - share) + masked(second, mask) * share) / steps;
  };
  return {channel(0xF800), channel(0x07E0), channel(0x001F), 255};
}

std::uint32_t interpolated_alpha(std::uint64_t block, std::size_t texel) {
  const auto first = static_cast<std::uint32_t>(block & 0xFF);
  const auto second = static_cast<std::uint32_t>(block >> 8 & 0xFF);
  const auto code = static_cast<std::uint32_t>(block >> (16 + 3 * texel) & 7);
  const std::uint32_t steps = first > second ? 7 : 5;
  if (code > steps) return code == 6 ? 0 : 255;
  const std::uint32_t share = code == 0 ? 0 : code == 1 ? steps : code - 1;
  return (first * (steps - share) + second * share) / steps;
}

Texel compressed_texel(std::string_view bytes, std::size_t width, std::size_t x, std::size_t y) {
  const char version = bytes[kCodeAt + 3];
  const std::size_t block = y / 4 * ((width + 3) / 4) + x / 4;
  const std::size_t texel = y % 4 * 4 + x % 4;
  if (version == '1')
    return block_color(little_endian(bytes, kPixelsAt + 8 * block, 8), texel, true);
  const std::uint64_t alphas = little_endian(bytes, kPixelsAt + 16 * block, 8);
  Texel color = block_color(little_endian(bytes, kPixelsAt + 16 * block + 8, 8), texel, false);
  color[3] =
      version <= '3' ? masked(alphas >> (4 * texel), 0xF) : interpolated_alpha(alphas, texel);
  return color;
}

Texel plain_texel(std::string_view bytes, std::size_t index, std::size_t size,
                  std::uint64_t flags) {
  const std::uint64_t bits = little_endian(bytes, kPixelsAt + index * size, size);
  const auto channel = [&](std::size_t which) {
    return masked(bits, little_endian(bytes, kMasksAt + 4 * which, 4));
  };
  const bool grey = (flags & kIsGrey) != 0;
  return {channel(0), channel(grey ? 0 : 1), channel(grey ? 0 : 2),
          (flags & kHasAlpha) != 0 ? channel(3) : 255};
}

}  // namespace

Image decode_dds(std::string_view bytes) {
  const std::uint64_t flags = little_endian(bytes, kFormatFlagsAt, 4);
  const std::size_t size = little_endian(bytes, kBitCountAt, 4) / 8;
  const std::string_view code = bytes.substr(kCodeAt, 4);
  const bool compressed = (flags & kHasCode) != 0;
  if (compressed ? code < "DXT1" || code > "DXT5" : size < 1 || size > 4)
    throw ImageError("is a DDS that is neither plain nor DXT1 to DXT5");
  const std::size_t width = little_endian(bytes, kWidthAt, 4);
  Image image(static_cast<std::int64_t>(width),
              static_cast<std::int64_t>(little_endian(bytes, kHeightAt, 4)));
  for (std::size_t i = 0; i < image.area(); ++i) {
    const Texel texel = compressed ? compressed_texel(bytes, width, i % width, i / width)
                                   : plain_texel(bytes, i, size, flags);
    for (std::size_t channel = 0; channel < 4; ++channel)
      image.pixels[4 * i + channel] = static_cast<std::uint8_t>(texel[channel]);
  }
  return image;
}

}  // namespace mote::importer
