// What a TGA says of its pixels, and stb_image does not read.
#pragma once

#include "images/alpha.hpp"
#include "images/orientation.hpp"

namespace mote::images {

// Both take a whole file, and throw ImageError.
Alpha tga_alpha(std::string_view bytes);
// Of the pixels that stb_image gives, which has put the rows in order but not the columns.
Orientation tga_orientation(std::string_view bytes);

}  // namespace mote::images
