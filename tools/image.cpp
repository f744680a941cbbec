#include "tools/image.hpp"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "compiler/src/syntax/source.hpp"
#include "tools/failure.hpp"

namespace mote::tools {
namespace {

// stb_image reads HDR, PIC and PNM too, but some releases hang or read out of bounds on those.
bool is_known_format(std::string_view bytes) {
  constexpr auto kSignatures =
      std::to_array<std::string_view>({"\x89PNG", "\xFF\xD8", "BM", "GIF8", "8BPS"});
  // A TGA has none. Its second byte says whether it has a palette.
  return (bytes.size() > 1 && (bytes[1] == 0 || bytes[1] == 1)) ||
         std::ranges::any_of(kSignatures, [&](auto each) { return bytes.starts_with(each); });
}

// Feeds a file to stb_image, whose decoders make up what is missing and do not say so.
struct Feed {
  static int read(void* user, char* to, int wanted) {
    Feed& feed = *static_cast<Feed*>(user);
    if (feed.read_ahead == nullptr) feed.read_ahead = to;
    const std::size_t given = feed.rest.copy(to, wanted);
    feed.rest.remove_prefix(given);
    if (static_cast<int>(given) < (to == feed.read_ahead ? 1 : wanted)) feed.ran_out = true;
    return static_cast<int>(given);
  }
  static void skip(void* user, int bytes) {
    std::string_view& rest = static_cast<Feed*>(user)->rest;
    rest.remove_prefix(std::min<std::size_t>(bytes, rest.size()));
  }
  static int is_at_end(void* user) { return static_cast<Feed*>(user)->rest.empty() ? 1 : 0; }

  std::string_view rest;
  const char* read_ahead = nullptr;  // its own buffer, which it fills first and need not have full
  bool ran_out = false;
};

}  // namespace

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
  if (!is_known_format(*contents.bytes) ||
      stbi_info_from_memory(bytes, size, &image.width, &image.height, nullptr) == 0)
    throw refuse("it is damaged, far too large, or not a PNG, JPEG, TGA, BMP, GIF or PSD file");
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
  // This saves decoding what is not there. No format packs pixels so tightly.
  constexpr std::int64_t kMostPixelsInAByte = 16384;
  if (width * height > size * kMostPixelsInAByte)
    throw refuse(
        fmt::format("it is far too short for the {}x{} pixels that it declares", width, height));

  constexpr stbi_io_callbacks kFromFeed = {Feed::read, Feed::skip, Feed::is_at_end};
  Feed feed = {*contents.bytes};
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_callbacks(&kFromFeed, &feed, &image.width, &image.height, nullptr, 4),
      stbi_image_free);
  if (feed.ran_out) throw refuse("it is cut short");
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
