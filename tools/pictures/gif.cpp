#include <fmt/format.h>
#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "tools/common/failure.hpp"
#include "tools/pictures/animation.hpp"
#include "tools/pictures/palette.hpp"

namespace mote::tools {
namespace {

constexpr int kUnchanged = 255;  // the clear index, through which the frame before shows

struct CloseGif {
  void operator()(GifFileType* file) const { EGifCloseFile(file, nullptr); }
};

int append_bytes(GifFileType* file, const GifByteType* bytes, int count) {
  static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
  return count;
}

void check(GifFileType& file, int status) {
  if (status != GIF_OK)
    throw BadInput(fmt::format("cannot make the GIF: {}", GifErrorString(file.Error)));
}

void put_header(GifFileType& file, const Image& frame, const Palette& palette) {
  std::array<GifColorType, 256> colors{};
  std::ranges::transform(palette.colors(), colors.begin(), [](const glm::u8vec3& color) {
    return GifColorType{color.r, color.g, color.b};
  });
  const ColorMapObject map = {.ColorCount = 256, .BitsPerPixel = 8, .Colors = colors.data()};
  EGifSetGifVersion(&file, true);
  check(file, EGifPutScreenDesc(&file, frame.width, frame.height, 8, 0, &map));

  constexpr std::string_view kLooping = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kForEver = {1, 0, 0};
  check(file, EGifPutExtensionLeader(&file, APPLICATION_EXT_FUNC_CODE));
  check(file, EGifPutExtensionBlock(&file, kLooping.size(), kLooping.data()));
  check(file, EGifPutExtensionBlock(&file, kForEver.size(), kForEver.data()));
  check(file, EGifPutExtensionTrailer(&file));
}

void put_frame(GifFileType& file, std::vector<std::uint8_t>& indices, int centiseconds) {
  const GraphicsControlBlock control = {
      .DisposalMode = DISPOSE_DO_NOT, .DelayTime = centiseconds, .TransparentColor = kUnchanged};
  std::array<GifByteType, 4> bytes{};
  EGifGCBToExtension(&control, bytes.data());
  check(file, EGifPutExtension(&file, GRAPHICS_EXT_FUNC_CODE, bytes.size(), bytes.data()));
  check(file, EGifPutImageDesc(&file, 0, 0, file.SWidth, file.SHeight, false, nullptr));
  check(file, EGifPutLine(&file, indices.data(), static_cast<int>(indices.size())));
}

}  // namespace

std::string encode_gif(const Animation& animation, Progress& progress) {
  std::string bytes;
  std::unique_ptr<GifFileType, CloseGif> file(EGifOpen(&bytes, append_bytes, nullptr));
  if (file == nullptr) throw BadInput("there is not enough memory to make the GIF");
  const Palette palette(animation.frames, kUnchanged);
  put_header(*file, animation.frames[0], palette);

  const auto start_of = [&](std::size_t frame) { return animation.start_of(frame, 100); };
  constexpr int kShortestDelay = 2;  // browsers take less to mean 10
  std::vector<std::uint8_t> shown(animation.frames[0].pixels.size() / 4, kUnchanged);
  for (std::size_t frame = 0; frame < animation.frames.size(); ++frame) {
    std::vector<std::uint8_t> indices = palette.indices(animation.frames[frame]);
    for (std::size_t pixel = 0; pixel < indices.size(); ++pixel) {
      if (std::exchange(shown[pixel], indices[pixel]) == indices[pixel])
        indices[pixel] = kUnchanged;
    }
    put_frame(*file, indices, std::max(start_of(frame + 1) - start_of(frame), kShortestDelay));
    progress.report("encoding frame", frame + 1, animation.frames.size());
  }
  file.reset();  // writes the trailer
  return bytes;
}

}  // namespace mote::tools
