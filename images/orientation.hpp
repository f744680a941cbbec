// Pictures that are stored turned or mirrored.
#pragma once

#include "images/decoder.hpp"

namespace mote::images {

// The sides of the picture at which the first stored row and the first stored column belong. The
// numbers are those of EXIF and TIFF.
enum class Orientation : std::uint8_t {
  TopLeft = 1,
  TopRight,
  BottomRight,
  BottomLeft,
  LeftTop,
  RightTop,
  RightBottom,
  LeftBottom
};

// TopLeft for a number that is none of them.
Orientation orientation_of(unsigned number);

// TopLeft unless its EXIF data gives another.
Orientation jpeg_orientation(std::string_view bytes);

// The size as it is shown, from that as it is stored, or the other way.
ImageSize turned_size(Orientation orientation, ImageSize size);

// RGBA as it is shown, from RGBA of the `stored` size.
std::vector<std::uint8_t> set_upright(Orientation orientation, ImageSize stored,
                                      std::vector<std::uint8_t> pixels);

}  // namespace mote::images
