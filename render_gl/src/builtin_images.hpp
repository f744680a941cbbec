// The built-in textures, made by code.
#pragma once

#include <cstdint>
#include <vector>

namespace mote::gl {

// A square of RGBA with straight alpha, top row first.
struct Bitmap {
  int side = 0;
  std::vector<std::uint8_t> pixels;
};

// One for each of kBuiltinTextures, and then a magenta and black check, which stands for a texture
// that the game has not supplied.
std::vector<Bitmap> builtin_images();

}  // namespace mote::gl
