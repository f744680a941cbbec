// What a file's fourth channel means.
#pragma once

#include <cstdint>
#include <vector>

namespace mote::images {

enum class Alpha : std::uint8_t { Straight, Premultiplied, Unused };

// Turns RGBA whose alpha is `stored` into RGBA with straight alpha.
void straighten_alpha(Alpha stored, std::vector<std::uint8_t>& pixels);

}  // namespace mote::images
