// The formats that only stb_image reads. It unpacks all the data that a file holds, however small a
// picture its header declares, and may not notice that there is too little. These checks come
// first, and take time in proportion to the file and its declared size.
#pragma once

#include <string_view>

#include "images/decoder.hpp"

namespace mote::images {

// `declared` has the size from the file's header. Each throws ImageError.
void check_xcode_png_data(std::string_view bytes, ImageSize declared);
void check_bmp_data(std::string_view bytes, ImageSize declared);
void check_tga_data(std::string_view bytes, ImageSize declared);

}  // namespace mote::images
