#include "images/alpha.hpp"

#include <algorithm>

namespace mote::images {

void straighten_alpha(Alpha stored, std::vector<std::uint8_t>& pixels) {
  if (stored == Alpha::Straight) return;
  for (std::size_t first = 0; first < pixels.size(); first += 4) {
    std::uint8_t& alpha = pixels[first + 3];
    if (stored == Alpha::Unused) alpha = 255;
    for (std::size_t i = first; i < first + 3 && alpha != 0; ++i)
      pixels[i] = static_cast<std::uint8_t>(std::min((pixels[i] * 255 + alpha / 2) / alpha, 255));
  }
}

}  // namespace mote::images
