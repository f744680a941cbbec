// The block compression of Direct3D, which keeps 4 by 4 texels in 8 or 16 bytes.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mote::images {

using Texel = std::array<std::uint8_t, 4>;  // RGBA
using TexelBlock = std::array<Texel, 16>;   // row by row

// Each takes the bytes of one block. BC1 and BC4 have 8.
TexelBlock decode_bc1(std::string_view block);
TexelBlock decode_bc2(std::string_view block);
TexelBlock decode_bc3(std::string_view block);
TexelBlock decode_bc4(std::string_view block);  // as grey
TexelBlock decode_bc5(std::string_view block);  // as red and green
TexelBlock decode_bc7(std::string_view block);

// The masked bits, widened or narrowed to run from 0 to 255. The mask has some, and at most 32.
std::uint8_t masked_level(std::uint64_t bits, std::uint64_t mask);

}  // namespace mote::images
