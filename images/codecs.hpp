// The formats that have a library which unpacks no more than the picture needs.
#pragma once

#include "images/decoder.hpp"

namespace mote::images {

// Each fills `pixels`, which is zeroed RGBA of the declared size, or throws ImageError.
using Pixels = std::vector<std::uint8_t>;
void decode_png(std::string_view bytes, Pixels& pixels);
void decode_jpeg(std::string_view bytes, ImageSize declared, Pixels& pixels);
// Its first frame.
void decode_gif(std::string_view bytes, ImageSize declared, Pixels& pixels);

}  // namespace mote::images
