// Images of sRGB and straight alpha, a byte each, as the shaders want them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace mote::shading {

// It cannot if all its texels have one colour, or one alpha.
bool may_fringe(std::span<const std::uint8_t> pixels);

// The next level. With `by_alpha` a colour counts by its alpha, unless all that are joined are
// clear.
std::vector<std::uint8_t> halved(const std::uint8_t* pixels, std::size_t width, std::size_t height,
                                 bool by_alpha);

}  // namespace mote::shading
