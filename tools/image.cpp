#include "tools/image.hpp"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <memory>

#include "tools/failure.hpp"

namespace mote::tools {

Image read_image(const std::filesystem::path& path) {
  Image image;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(path.string().c_str(), &image.width, &image.height, nullptr, 4), stbi_image_free);
  if (pixels == nullptr || std::max(image.width, image.height) > kLargestSide) {
    throw BadInput(fmt::format("cannot use the texture ({})",
                               pixels == nullptr ? stbi_failure_reason() : "too large"));
  }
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
