#include "tools/pictures/image.hpp"

#include <fmt/format.h>
#include <stb_image_write.h>

#include <algorithm>

#include "compiler/src/input/source.hpp"
#include "images/decoder.hpp"
#include "tools/common/failure.hpp"

namespace mote::tools {

Image TextureReader::read(const std::filesystem::path& path) {
  const auto refuse = [](std::string_view cause) {
    return BadInput(fmt::format("cannot use the texture ({})", cause));
  };
  const compiler::FileContents contents = compiler::read_file(path);
  if (!contents.bytes) throw refuse(contents.failure);
  const std::optional<images::ImageSize> size = images::declared_size(*contents.bytes);
  if (!size)
    throw refuse("it is damaged, far too large, or not a PNG, JPEG, TGA, BMP, GIF or DDS file");
  const auto [width, height] = *size;
  if (std::min(width, height) < 1 || std::max(width, height) > kLargestSide ||
      width * height > kLargestSquare * kLargestSquare) {
    throw refuse(
        fmt::format("it is {0}x{1}; a side can be from 1 to {2}, and the area that of {3}x{3}",
                    width, height, kLargestSide, kLargestSquare));
  }
  // This saves decoding what is not there. No format packs pixels so tightly.
  constexpr std::size_t kMostPixelsInAByte = 16384;
  if (size->area() > contents.bytes->size() * kMostPixelsInAByte)
    throw refuse(
        fmt::format("it is far too short for the {}x{} pixels that it declares", width, height));
  if (size->area() > pixels_in_all_ - pixels_read_)
    throw refuse(fmt::format("an effect's textures may have {} pixels in all", pixels_in_all_));
  pixels_read_ += size->area();

  try {
    return {static_cast<int>(width), static_cast<int>(height),
            images::decode_pixels(*contents.bytes, *size)};
  } catch (const images::ImageError& fault) {
    throw refuse(fmt::format("it {}", fault.what()));
  }
}

void write_png(const Image& image, std::ostream& out) {
  const auto write = [](void* stream, void* bytes, int count) {
    static_cast<std::ostream*>(stream)->write(static_cast<const char*>(bytes), count);
  };
  if (stbi_write_png_to_func(write, &out, image.width, image.height, 4, image.pixels.data(), 0) ==
      0) {
    out.setstate(std::ios::failbit);
  }
}

}  // namespace mote::tools
