// BC1 to BC5.

#include "images/blocks.hpp"

#include <bit>

#include "images/byte_cursor.hpp"

namespace mote::images {
namespace {

// Code 0 is the first end and code 1 the second. The others lie evenly between them.
std::uint8_t between_ends(std::uint64_t first, std::uint64_t second, std::uint64_t code,
                          std::uint64_t steps) {
  const std::uint64_t share = code == 0 ? 0 : code == 1 ? steps : code - 1;
  return static_cast<std::uint8_t>((first * (steps - share) + second * share) / steps);
}

// Direct3D widens a block's colours to 8 bits by repeating their highest ones.
std::uint64_t widened(std::uint64_t color, std::uint64_t mask) {
  const int width = std::popcount(mask);
  const std::uint64_t high = (color & mask) >> std::countr_zero(mask) << (8 - width);
  return high | high >> width;
}

TexelBlock block_colors(std::string_view bytes, bool may_be_clear) {
  ByteCursor block = {bytes};
  const std::uint64_t first = block.little_endian(2);
  const std::uint64_t second = block.little_endian(2);
  const std::uint64_t codes = block.little_endian(4);
  const std::uint64_t steps = may_be_clear && first <= second ? 2 : 3;
  std::array<Texel, 4> palette{};
  for (std::uint64_t code = 0; code <= steps; ++code) {
    const auto channel = [&](std::uint64_t mask) {
      return between_ends(widened(first, mask), widened(second, mask), code, steps);
    };
    palette[code] = {channel(0xF800), channel(0x07E0), channel(0x001F), 255};
  }
  TexelBlock texels;
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = palette[codes >> (2 * i) & 3];
  return texels;
}

void fill_channel(std::string_view bytes, std::size_t channel, TexelBlock& texels) {
  ByteCursor block = {bytes};
  const std::uint64_t first = block.byte();
  const std::uint64_t second = block.byte();
  const std::uint64_t codes = block.little_endian(6);
  const std::uint64_t steps = first > second ? 7 : 5;
  std::array<std::uint8_t, 8> levels = {0, 0, 0, 0, 0, 0, 0, 255};
  for (std::uint64_t code = 0; code <= steps; ++code)
    levels[code] = between_ends(first, second, code, steps);
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i][channel] = levels[codes >> (3 * i) & 7];
}

}  // namespace

std::uint8_t masked_level(std::uint64_t bits, std::uint64_t mask) {
  const int shift = std::countr_zero(mask);
  const std::uint64_t full = mask >> shift;
  return static_cast<std::uint8_t>((((bits & mask) >> shift) * 255 + full / 2) / full);
}

TexelBlock decode_bc1(std::string_view block) { return block_colors(block, true); }

TexelBlock decode_bc2(std::string_view block) {
  TexelBlock texels = block_colors(block.substr(8), false);
  const std::uint64_t alphas = ByteCursor{block}.little_endian(8);
  for (std::size_t i = 0; i < texels.size(); ++i)
    texels[i][3] = masked_level(alphas >> (4 * i), 0xF);
  return texels;
}

TexelBlock decode_bc3(std::string_view block) {
  TexelBlock texels = block_colors(block.substr(8), false);
  fill_channel(block, 3, texels);
  return texels;
}

TexelBlock decode_bc4(std::string_view block) {
  TexelBlock texels{};
  fill_channel(block, 0, texels);
  for (Texel& texel : texels) texel = {texel[0], texel[0], texel[0], 255};
  return texels;
}

TexelBlock decode_bc5(std::string_view block) {
  TexelBlock texels;
  texels.fill({0, 0, 0, 255});
  fill_channel(block, 0, texels);
  fill_channel(block.substr(8), 1, texels);
  return texels;
}

}  // namespace mote::images
