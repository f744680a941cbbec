#include "tools/image.hpp"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <cstdlib>
#include <memory>

#include "compiler/src/syntax/source.hpp"
#include "tools/failure.hpp"

namespace mote::tools {

Image read_image(const std::filesystem::path& path) {
  const auto refuse = [](std::string_view cause) {
    return BadInput(fmt::format("cannot use the texture ({})", cause));
  };
  const compiler::FileContents contents = compiler::read_file(path);
  if (!contents.bytes) throw refuse(contents.failure);
  const auto* bytes = reinterpret_cast<const stbi_uc*>(contents.bytes->data());
  const auto size = static_cast<int>(contents.bytes->size());

  // A few bytes can declare gigabytes of pixels, so the header is read first.
  Image image;
  if (stbi_info_from_memory(bytes, size, &image.width, &image.height, nullptr) == 0)
    throw refuse(
        "it is damaged, far too large, or not a PNG, JPEG, TGA, BMP, GIF, PSD, HDR or PNM file");
  const std::int64_t width = image.width;
  const std::int64_t height =
      std::abs(std::int64_t{image.height});  // a BMP's sign is its row order
  constexpr std::int64_t kLargestSquare = 8192;
  if (std::min(width, height) < 1 || std::max(width, height) > kLargestSide ||
      width * height > kLargestSquare * kLargestSquare) {
    throw refuse(
        fmt::format("it is {0}x{1}; a side can be from 1 to {2}, and the area that of {3}x{3}",
                    width, height, kLargestSide, kLargestSquare));
  }
  // The decoders of some formats make up what is missing. None packs pixels this tightly.
  constexpr std::int64_t kMostPixelsInAByte = 16384;
  if (width * height > size * kMostPixelsInAByte)
    throw refuse(
        fmt::format("it is far too short for the {}x{} pixels that it declares", width, height));
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(bytes, size, &image.width, &image.height, nullptr, 4), stbi_image_free);
  if (pixels == nullptr)
    throw refuse(stbi_failure_reason() != nullptr ? stbi_failure_reason() : "it is damaged");
  image.pixels.assign(pixels.get(), pixels.get() + std::ptrdiff_t{4} * image.width * image.height);
  return image;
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
