// TIFF, which Particle Designer embeds whatever the texture's name says.

#include "importers/common/image.hpp"

#if MOTE_WITH_TIFF
#include <tiffio.h>

#include <cstdio>
#include <memory>

#include "images/alpha.hpp"
#include "images/orientation.hpp"
#include "importers/common/limits.hpp"

namespace mote::importer {
namespace {

struct TiffStream {
  std::string_view bytes;
  toff_t at = 0;
  std::size_t bytes_read = 0;  // any number of tiles may name the same data

  static TiffStream& of(thandle_t handle) { return *static_cast<TiffStream*>(handle); }
  static toff_t size(thandle_t handle) { return of(handle).bytes.size(); }

  static tmsize_t read(thandle_t handle, void* buffer, tmsize_t count) {
    TiffStream& stream = of(handle);
    if (stream.at >= stream.bytes.size() || stream.bytes_read > 2 * kMaxImageBytes) return 0;
    const std::size_t copied = stream.bytes.copy(static_cast<char*>(buffer), count, stream.at);
    stream.at += copied;
    stream.bytes_read += copied;
    return static_cast<tmsize_t>(copied);
  }

  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    toff_t& at = of(handle).at;
    return at = offset + (whence == SEEK_CUR ? at : whence == SEEK_END ? size(handle) : 0);
  }
};

std::unique_ptr<TIFF, void (*)(TIFF*)> open_tiff(TiffStream& stream) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  const auto keep_quiet = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_quiet, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_quiet, nullptr);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 2 * kMaxImageBytes);
  return {TIFFClientOpenExt(
              "texture", "rm", &stream, TiffStream::read,
              [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, TiffStream::seek,
              [](thandle_t) { return 0; }, TiffStream::size, nullptr, nullptr, options.get()),
          TIFFClose};
}

// Tiles are unpacked whole, however far they reach beyond the picture.
double unpacked_bytes(TIFF* tiff) {
  if (TIFFIsTiled(tiff) != 0)
    return TIFFNumberOfTiles(tiff) * static_cast<double>(TIFFTileSize64(tiff));
  return TIFFNumberOfStrips(tiff) * static_cast<double>(TIFFStripSize64(tiff));
}

}  // namespace

Image decode_tiff(std::string_view bytes) {
  TiffStream stream = {bytes};
  const auto tiff = open_tiff(stream);
  if (tiff == nullptr) throw ImageError("is a damaged TIFF");
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  TIFFGetField(tiff.get(), TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(tiff.get(), TIFFTAG_IMAGELENGTH, &height);
  Image image(width, height);
  if (unpacked_bytes(tiff.get()) > 8.0 * kMaxImageBytes)
    images::ImageSize{image.width, image.height}.refuse_excess_data();

  // libtiff would multiply straight alpha in, unless it is told that this has been done.
  std::uint16_t extras = 0;
  std::uint16_t* kinds = nullptr;
  TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  std::uint16_t associated = EXTRASAMPLE_ASSOCALPHA;
  const bool premultiplied = extras > 0 && kinds[0] == associated;
  if (extras == 1) TIFFSetField(tiff.get(), TIFFTAG_EXTRASAMPLES, 1, &associated);

  // libtiff can mirror but not turn, so it is asked for the pixels as they are stored.
  std::uint16_t stored_as = ORIENTATION_TOPLEFT;
  TIFFGetField(tiff.get(), TIFFTAG_ORIENTATION, &stored_as);
  std::vector<std::uint32_t> packed(image.area());
  if (TIFFReadRGBAImageOriented(tiff.get(), width, height, packed.data(), stored_as, 1) == 0)
    throw ImageError("is a damaged TIFF");
  auto out = image.pixels.begin();
  for (const std::uint32_t pixel : packed) {
    for (const std::uint32_t value :
         {TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel), TIFFGetA(pixel)})
      *out++ = static_cast<std::uint8_t>(value);
  }
  if (premultiplied) images::straighten_alpha(images::Alpha::Premultiplied, image.pixels);
  const images::Orientation orientation = images::orientation_of(stored_as);
  image.pixels = images::set_upright(orientation, {width, height}, std::move(image.pixels));
  const images::ImageSize shown = images::turned_size(orientation, {width, height});
  image.width = static_cast<int>(shown.width);
  image.height = static_cast<int>(shown.height);
  return image;
}

}  // namespace mote::importer
#else
mote::importer::Image mote::importer::decode_tiff(std::string_view /*bytes*/) {
  throw ImageError("is a TIFF, and this program was built without libtiff");
}
#endif
