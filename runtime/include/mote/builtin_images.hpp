// The pixels of the built-in textures, for a renderer other than render_gl.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace mote {

// A square of sRGB and straight alpha, a byte each, top row first.
struct TextureImage {
  int side = 0;
  std::vector<std::uint8_t> pixels;
};

// Paints one of kBuiltinTextures, which is slow enough to do only once. Any other name gives
// magenta and black checks, to stand for a texture that is missing. Any thread may call it. It
// allocates with `operator new`.
TextureImage builtin_image(std::string_view name);

}  // namespace mote
