#include "images/dds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "images/alpha.hpp"
#include "images/blocks.hpp"
#include "images/byte_cursor.hpp"

namespace mote::images {
namespace {

// Where things are in the file.
constexpr std::size_t kHeightAt = 12;
constexpr std::size_t kWidthAt = 16;
constexpr std::size_t kFormatFlagsAt = 80;
constexpr std::size_t kCodeAt = 84;
constexpr std::size_t kBitCountAt = 88;
constexpr std::size_t kMasksAt = 92;
constexpr std::size_t kHeaderEnd = 128;
constexpr std::size_t kDxgiFormatAt = 128;
constexpr std::size_t kAlphaModeAt = 144;
constexpr std::size_t kDx10HeaderEnd = 148;

constexpr std::uint64_t kHasAlpha = 0x3;
constexpr std::uint64_t kHasCode = 0x4;
constexpr std::uint64_t kIsGrey = 0x20000;

// How texels are stored: in blocks, as floats, or else as fields of one number.
struct Storage {
  std::size_t bytes = 0;                 // of a block, or of a texel
  std::array<std::uint64_t, 4> masks{};  // RGBA; 0 for a channel that it lacks
  TexelBlock (*decode_block)(std::string_view) = nullptr;
  std::size_t float_bytes = 0;  // of each channel
};

constexpr Storage in_blocks(std::size_t bytes, TexelBlock (*decode)(std::string_view)) {
  return {.bytes = bytes, .decode_block = decode};
}

constexpr Storage in_floats(std::size_t channels, std::size_t bytes_each) {
  return {.bytes = channels * bytes_each, .float_bytes = bytes_each};
}

// Typeless and sRGB formats hold the same numbers as their plain ones.
Storage dxgi_storage(std::uint64_t format) {
  // clang-format off
  switch (format) {
    case 2: return in_floats(4, 4);
    case 6: return in_floats(3, 4);
    case 10: return in_floats(4, 2);
    case 11: return {8, {0xFFFF, 0xFFFFULL << 16, 0xFFFFULL << 32, 0xFFFFULL << 48}};
    case 23: case 24: return {4, {0x3FF, 0x3FF << 10, 0x3FF << 20, 0x3U << 30}};
    case 27: case 28: case 29: return {4, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}};
    case 35: return {4, {0xFFFF, 0xFFFF0000}};
    case 41: return in_floats(1, 4);
    case 48: case 49: return {2, {0xFF, 0xFF00}};
    case 54: return in_floats(1, 2);
    case 56: return {2, {0xFFFF, 0xFFFF, 0xFFFF}};
    case 60: case 61: return {1, {0xFF, 0xFF, 0xFF}};
    case 65: return {1, {0, 0, 0, 0xFF}};
    case 70: case 71: case 72: return in_blocks(8, decode_bc1);
    case 73: case 74: case 75: return in_blocks(16, decode_bc2);
    case 76: case 77: case 78: return in_blocks(16, decode_bc3);
    case 79: case 80: return in_blocks(8, decode_bc4);
    case 82: case 83: return in_blocks(16, decode_bc5);
    case 85: return {2, {0xF800, 0x7E0, 0x1F}};
    case 86: return {2, {0x7C00, 0x3E0, 0x1F, 0x8000}};
    case 87: case 90: case 91: return {4, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}};
    case 88: case 92: case 93: return {4, {0xFF0000, 0xFF00, 0xFF}};
    case 97: case 98: case 99: return in_blocks(16, decode_bc7);
    case 115: return {2, {0xF00, 0xF0, 0xF, 0xF000}};
    default: break;
  }
  // clang-format on
  throw ImageError(fmt::format("is a DDS of DXGI format {}{}; save it as BC7 or as 8-bit RGBA",
                               format, format >= 94 && format <= 96 ? ", BC6H" : ""));
}

// Before the DX10 header, a format had four letters, or the number that Direct3D 9 gave it.
Storage coded_storage(std::string_view code) {
  using namespace std::string_view_literals;
  constexpr auto kDxgiFormats =
      std::to_array<std::pair<std::string_view, std::uint64_t>>({{"DXT1", 71},
                                                                 {"DXT2", 74},
                                                                 {"DXT3", 74},
                                                                 {"DXT4", 77},
                                                                 {"DXT5", 77},
                                                                 {"ATI1", 80},
                                                                 {"BC4U", 80},
                                                                 {"ATI2", 83},
                                                                 {"BC5U", 83},
                                                                 {"\x24\0\0\0"sv, 11},
                                                                 {"\x6F\0\0\0"sv, 54},
                                                                 {"\x71\0\0\0"sv, 10},
                                                                 {"\x72\0\0\0"sv, 41},
                                                                 {"\x74\0\0\0"sv, 2}});
  for (const auto& [known, format] : kDxgiFormats) {
    if (code == known) return dxgi_storage(format);
  }
  const bool is_text = std::ranges::all_of(code, [](char c) { return c >= ' ' && c <= '~'; });
  throw ImageError(
      fmt::format("is a DDS of format {}; save it as BC7 or as 8-bit RGBA",
                  is_text ? std::string(code) : std::to_string(ByteCursor{code}.little_endian(4))));
}

std::uint64_t field_at(std::string_view bytes, std::size_t at) {
  ByteCursor file = {bytes};
  file.take(at);
  return file.little_endian(4);
}

Storage masked_storage(std::string_view bytes) {
  const std::uint64_t bits = field_at(bytes, kBitCountAt);
  if (bits < 8 || bits > 32 || bits % 8 != 0)
    throw ImageError(fmt::format("is a DDS of {} bits a pixel; save it as 8-bit RGBA", bits));
  const std::uint64_t flags = field_at(bytes, kFormatFlagsAt);
  const auto mask = [&](std::size_t channel) { return field_at(bytes, kMasksAt + 4 * channel); };
  const bool grey = (flags & kIsGrey) != 0;
  return {
      bits / 8,
      {mask(0), mask(grey ? 0 : 1), mask(grey ? 0 : 2), (flags & kHasAlpha) != 0 ? mask(3) : 0}};
}

Alpha dx10_alpha(std::string_view bytes) {
  constexpr std::uint64_t kPremultiplied = 2;
  constexpr std::uint64_t kOpaque = 3;
  constexpr std::uint64_t kOtherData = 4;
  const std::uint64_t mode = field_at(bytes, kAlphaModeAt) & 7;
  if (mode == kPremultiplied) return Alpha::Premultiplied;
  return mode == kOpaque || mode == kOtherData ? Alpha::Unused : Alpha::Straight;
}

struct DdsLayout {
  Storage storage;
  Alpha alpha = Alpha::Straight;
  std::size_t first_byte = kHeaderEnd;
};

DdsLayout layout_of(std::string_view bytes) {
  if ((field_at(bytes, kFormatFlagsAt) & kHasCode) == 0) return {masked_storage(bytes)};
  const std::string_view code = bytes.substr(kCodeAt, 4);
  if (code != "DX10")
    return {coded_storage(code),
            code == "DXT2" || code == "DXT4" ? Alpha::Premultiplied : Alpha::Straight};
  return {dxgi_storage(field_at(bytes, kDxgiFormatAt)), dx10_alpha(bytes), kDx10HeaderEnd};
}

// Held to the range from 0 to 1.
std::uint8_t float_level(std::uint64_t bits, std::size_t bytes) {
  float number = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (bytes == 2) {
    // A half that is denormal is far below one level, and so may be read as any other.
    const auto fraction = static_cast<float>(0x400 | (bits & 0x3FF));
    number = bits >= 0x8000 ? 0 : std::ldexp(fraction, static_cast<int>(bits >> 10) - 25);
  }
  return static_cast<std::uint8_t>(number > 0 ? std::lround(255 * std::min(number, 1.0F)) : 0);
}

Texel take_texel(const Storage& storage, ByteCursor& data) {
  Texel texel = {0, 0, 0, 255};
  if (storage.float_bytes != 0) {
    const std::size_t channels = storage.bytes / storage.float_bytes;
    for (std::size_t i = 0; i < channels; ++i)
      texel[i] = float_level(data.little_endian(storage.float_bytes), storage.float_bytes);
    return channels == 1 ? Texel{texel[0], texel[0], texel[0], 255} : texel;
  }
  const std::array<std::uint64_t, 4>& masks = storage.masks;
  if ((masks[0] | masks[1] | masks[2]) == 0) texel.fill(255);  // alpha alone is a white stencil
  const std::uint64_t bits = data.little_endian(storage.bytes);
  for (std::size_t i = 0; i < masks.size(); ++i) {
    if (masks[i] != 0) texel[i] = masked_level(bits, masks[i]);
  }
  return texel;
}

}  // namespace

std::optional<ImageSize> dds_size(std::string_view bytes) {
  constexpr std::int64_t kLongestSide = 1 << 24;  // so that no product overflows
  if (bytes.size() < kHeaderEnd) return std::nullopt;
  const ImageSize size = {static_cast<std::int64_t>(field_at(bytes, kWidthAt)),
                          static_cast<std::int64_t>(field_at(bytes, kHeightAt))};
  return std::max(size.width, size.height) <= kLongestSide ? std::optional(size) : std::nullopt;
}

std::vector<std::uint8_t> decode_dds(std::string_view bytes, ImageSize declared) {
  const auto [storage, alpha, first_byte] = layout_of(bytes);
  const std::int64_t side = storage.decode_block != nullptr ? 4 : 1;
  const ImageSize blocks = {(declared.width + side - 1) / side,
                            (declared.height + side - 1) / side};
  ByteCursor file = {bytes};
  file.take(first_byte);
  ByteCursor data = {file.take(blocks.area() * storage.bytes)};

  std::vector<std::uint8_t> pixels(4 * declared.area());
  for (std::int64_t top = 0; top < declared.height; top += side) {
    for (std::int64_t left = 0; left < declared.width; left += side) {
      const TexelBlock texels = side == 1 ? TexelBlock{take_texel(storage, data)}
                                          : storage.decode_block(data.take(storage.bytes));
      for (std::int64_t y = 0; y < std::min(side, declared.height - top); ++y) {
        for (std::int64_t x = 0; x < std::min(side, declared.width - left); ++x)
          std::ranges::copy(texels[4 * y + x],
                            &pixels[4 * ((top + y) * declared.width + left + x)]);
      }
    }
  }
  straighten_alpha(alpha, pixels);
  return pixels;
}

}  // namespace mote::images
