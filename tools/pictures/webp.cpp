#include <fmt/format.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <memory>

#include "tools/common/failure.hpp"
#include "tools/pictures/animation.hpp"

namespace mote::tools {
namespace {

bool add_frame(WebPAnimEncoder& encoder, const Image& frame, int milliseconds,
               const WebPConfig& config) {
  WebPPicture picture;
  if (WebPPictureInit(&picture) == 0) return false;
  picture.use_argb = 1;
  picture.width = frame.width;
  picture.height = frame.height;
  const bool added = WebPPictureImportRGBA(&picture, frame.pixels.data(), 4 * frame.width) != 0 &&
                     WebPAnimEncoderAdd(&encoder, &picture, milliseconds, &config) != 0;
  WebPPictureFree(&picture);
  return added;
}

}  // namespace

std::string encode_webp(const Animation& animation, int quality, Progress& progress) {
  WebPAnimEncoderOptions options;
  WebPConfig config;
  if (WebPAnimEncoderOptionsInit(&options) == 0 || WebPConfigInit(&config) == 0)
    throw BadInput("libwebp is not the version that mote was built with");
  config.lossless = quality == 100 ? 1 : 0;
  if (config.lossless == 0) {
    config.quality = static_cast<float>(quality);
    config.use_sharp_yuv = 1;  // keeps the colour of sparks that are a pixel wide
    // Each frame stands alone. Otherwise small changes are skipped, and thin smoke leaves blocks.
    options.kmax = 1;
  }
  const Image& first = animation.frames[0];
  const std::unique_ptr<WebPAnimEncoder, void (*)(WebPAnimEncoder*)> encoder(
      WebPAnimEncoderNew(first.width, first.height, &options), WebPAnimEncoderDelete);
  if (encoder == nullptr)
    throw BadInput(fmt::format("cannot make a WebP of {}x{}", first.width, first.height));
  const auto check = [&](bool done) {
    if (!done)
      throw BadInput(
          fmt::format("cannot make the WebP: {}", WebPAnimEncoderGetError(encoder.get())));
  };

  const auto start_of = [&](std::size_t frame) { return animation.start_of(frame, 1000); };
  const std::size_t count = animation.frames.size();
  for (std::size_t frame = 0; frame < count; ++frame) {
    check(add_frame(*encoder, animation.frames[frame], start_of(frame), config));
    progress.report("encoding frame", frame + 1, count);
  }
  WebPData data = {};
  check(WebPAnimEncoderAdd(encoder.get(), nullptr, start_of(count), nullptr) != 0 &&
        WebPAnimEncoderAssemble(encoder.get(), &data) != 0);
  const std::unique_ptr<WebPData, void (*)(WebPData*)> owner(&data, WebPDataClear);
  return {reinterpret_cast<const char*>(data.bytes), data.size};
}

}  // namespace mote::tools
