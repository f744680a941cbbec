// BC7. A block splits its texels into up to three subsets, each on a line between two colours.

#include <bit>
#include <utility>

#include "images/blocks.hpp"

namespace mote::images {
namespace {

// All but `subsets` are counts of bits.
struct Bc7Mode {
  unsigned subsets, partition, rotation, selection, color, alpha;
  unsigned low_for_end, low_for_subset;  // a further, lowest bit of every channel
  unsigned index, second_index;
};

// These tables are the format's.
// clang-format off
constexpr std::array<Bc7Mode, 8> kModes = {{
  {3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
  {3, 6, 0, 0, 5, 0, 0, 0, 2, 0}, {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
  {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
  {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0}}};

// For each partition, the subset of each texel: in one bit, and in two.
constexpr std::array<std::uint16_t, 64> kTwoSubsets = {
  0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80,
  0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8, 0xFF00, 0xFFF0, 0xF000,
  0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE,
  0x088C, 0x3110, 0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C,
  0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696, 0xA55A,
  0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660,
  0x0272, 0x04E4, 0x4E40, 0x2720, 0xC936, 0x936C, 0x39C6, 0x639C,
  0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
constexpr std::array<std::uint32_t, 64> kThreeSubsets = {
  0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
  0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
  0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
  0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
  0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
  0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
  0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
  0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

// For each partition, the texel of a subset whose index lacks its highest bit. That of the first
// subset is texel 0.
constexpr std::array<std::uint8_t, 64> kSecondOfTwo = {
  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
  15,  2,  8,  2,  2,  8,  8, 15,  2,  8,  2,  2,  8,  8,  2,  2,
  15, 15,  6,  8,  2,  8, 15, 15,  2,  8,  2,  2,  2, 15, 15,  6,
   6,  2,  6,  8, 15, 15,  2,  2, 15, 15, 15, 15, 15,  2,  2, 15};
constexpr std::array<std::uint8_t, 64> kSecondOfThree = {
   3,  3, 15, 15,  8,  3, 15, 15,  8,  8,  6,  6,  6,  5,  3,  3,
   3,  3,  8, 15,  3,  3,  6, 10,  5,  8,  8,  6,  8,  5, 15, 15,
   8, 15,  3,  5,  6, 10,  8, 15, 15,  3, 15,  5, 15, 15, 15, 15,
   3, 15,  5,  5,  5,  8,  5, 10,  5, 10,  8, 13, 15, 12,  3,  3};
constexpr std::array<std::uint8_t, 64> kThirdOfThree = {
  15,  8,  8,  3, 15, 15,  3,  8, 15, 15, 15, 15, 15, 15, 15,  8,
  15,  8, 15,  3, 15,  8, 15,  8,  3, 15,  6, 10, 15, 15, 10,  8,
  15,  3, 15, 10, 10,  8,  9, 10,  6, 15,  8, 15,  3,  6,  6,  8,
  15,  3, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,  3, 15, 15,  8};
// clang-format on

struct Partition {
  [[nodiscard]] std::size_t subset_of(unsigned texel) const {
    if (subsets == 3) return kThreeSubsets[number] >> (2 * texel) & 3;
    return subsets == 2 ? kTwoSubsets[number] >> texel & 1 : 0;
  }
  [[nodiscard]] bool is_anchor(unsigned texel) const {
    return texel == 0 || (subsets == 2 && texel == kSecondOfTwo[number]) ||
           (subsets == 3 && (texel == kSecondOfThree[number] || texel == kThirdOfThree[number]));
  }

  unsigned subsets;
  unsigned number;
};

// The lowest first. Every mode takes exactly a block's.
struct BitCursor {
  unsigned take(unsigned count) {
    unsigned number = 0;
    for (unsigned i = 0; i < count; ++i, ++at)
      number |= (static_cast<unsigned char>(block[at / 8]) >> (at % 8) & 1U) << i;
    return number;
  }

  std::string_view block;
  unsigned at = 0;
};

// Two for each subset, from 0 to 255.
using Ends = std::array<std::array<unsigned, 4>, 6>;

Ends read_ends(const Bc7Mode& mode, BitCursor& bits) {
  const std::array widths = {mode.color, mode.color, mode.color, mode.alpha};
  Ends ends{};
  for (std::size_t channel = 0; channel < 4; ++channel) {
    for (unsigned end = 0; end < 2 * mode.subsets; ++end)
      ends[end][channel] = bits.take(widths[channel]);
  }
  const unsigned low_bits = mode.low_for_end + mode.low_for_subset;
  for (unsigned end = 0, low = 0; end < 2 * mode.subsets; ++end) {
    if (mode.low_for_end != 0 || end % 2 == 0) low = bits.take(low_bits);
    for (std::size_t channel = 0; channel < 4; ++channel) {
      const unsigned width = widths[channel] + low_bits;
      const unsigned high = (ends[end][channel] << low_bits | low) << (8 - width);
      ends[end][channel] = widths[channel] == 0 ? 255 : high | high >> width;
    }
  }
  return ends;
}

// For each texel, how far it is towards the second end, in 64ths.
using Weights = std::array<unsigned, 16>;

Weights read_weights(unsigned width, const Partition& partition, BitCursor& bits) {
  const unsigned last = (1U << width) - 1;
  Weights weights;
  for (unsigned texel = 0; texel < weights.size(); ++texel)
    weights[texel] =
        (64 * bits.take(partition.is_anchor(texel) ? width - 1 : width) + last / 2) / last;
  return weights;
}

}  // namespace

TexelBlock decode_bc7(std::string_view block) {
  const auto number = static_cast<unsigned>(std::countr_zero(static_cast<unsigned char>(block[0])));
  if (number == kModes.size()) return {};  // reserved, and defined to be clear
  const Bc7Mode& mode = kModes[number];
  BitCursor bits = {block, number + 1};
  const Partition partition = {mode.subsets, bits.take(mode.partition)};
  const unsigned rotation = bits.take(mode.rotation);
  const bool swaps_weights = bits.take(mode.selection) != 0;
  const Ends ends = read_ends(mode, bits);
  Weights of_color = read_weights(mode.index, partition, bits);
  Weights of_alpha =
      mode.second_index != 0 ? read_weights(mode.second_index, partition, bits) : of_color;
  if (swaps_weights) std::swap(of_color, of_alpha);

  TexelBlock texels;
  for (unsigned i = 0; i < texels.size(); ++i) {
    const std::size_t first = 2 * partition.subset_of(i);
    for (std::size_t channel = 0; channel < 4; ++channel) {
      const unsigned weight = channel == 3 ? of_alpha[i] : of_color[i];
      texels[i][channel] = static_cast<std::uint8_t>(
          (ends[first][channel] * (64 - weight) + ends[first + 1][channel] * weight + 32) / 64);
    }
    if (rotation != 0) std::swap(texels[i][rotation - 1], texels[i][3]);
  }
  return texels;
}

}  // namespace mote::images
