// The built-in textures, made by code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace mote::gl {

inline constexpr int kImageSize = 128;

// RGBA with straight alpha, top row first, for `kBuiltinTextures[index]`.
std::vector<std::uint8_t> builtin_image(std::size_t index);

// A magenta and black check, for a texture that the game has not supplied.
std::vector<std::uint8_t> placeholder_image();

}  // namespace mote::gl
