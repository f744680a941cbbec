// The first picture of a DDS file, at its greatest size.
#pragma once

#include "images/decoder.hpp"

namespace mote::images {

// As `declared_size` and `decode_pixels`.
std::optional<ImageSize> dds_size(std::string_view bytes);
std::vector<std::uint8_t> decode_dds(std::string_view bytes, ImageSize declared);

}  // namespace mote::images
