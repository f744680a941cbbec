#include "images/codecs.hpp"

#include <gif_lib.h>
#include <spng.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <memory>

// clang-format off
#include <jpeglib.h>  // which needs <cstdio> first
#include <jerror.h>
// clang-format on

namespace mote::images {
namespace {

constexpr const char* kDamaged = "is damaged";
constexpr const char* kCutShort = "is cut short";

// libjpeg reports a fault by a jump, so nothing between here and it may need a destructor.
struct JpegReader {
  static void fail(j_common_ptr jpeg, const char* cause) {
    auto& reader = *static_cast<JpegReader*>(jpeg->client_data);
    reader.fault = cause;
    std::longjmp(reader.on_fault, 1);
  }

  void read(std::string_view bytes, ImageSize declared, std::uint8_t* pixels) {
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = this;
    errors.error_exit = [](j_common_ptr own) { fail(own, kDamaged); };
    errors.emit_message = [](j_common_ptr own, int /*level*/) {
      if (own->err->msg_code == JWRN_JPEG_EOF) fail(own, kCutShort);
    };
    // Each scan goes over the whole picture, even one that has no data.
    progress.progress_monitor = [](j_common_ptr own) {
      if (reinterpret_cast<j_decompress_ptr>(own)->input_scan_number > 64)
        fail(own, "is a JPEG of more than 64 scans");
    };
    if (setjmp(on_fault) != 0) return;
    jpeg_create_decompress(&jpeg);
    jpeg.progress = &progress;
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&jpeg, TRUE);
    if (jpeg.image_width != declared.width || jpeg.image_height != declared.height)
      fail(reinterpret_cast<j_common_ptr>(&jpeg), kDamaged);
    if (jpeg.out_color_space != JCS_CMYK) jpeg.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg);
    while (jpeg.output_scanline < jpeg.output_height) {
      JSAMPROW row = pixels + std::size_t{4} * jpeg.output_width * jpeg.output_scanline;
      jpeg_read_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_decompress(&jpeg);
  }

  ~JpegReader() { jpeg_destroy_decompress(&jpeg); }

  jpeg_decompress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg_progress_mgr progress{};
  std::jmp_buf on_fault{};
  const char* fault = nullptr;
};

// Reads up to the first frame's pixels, and returns the colour that is transparent in it.
int start_first_frame(GifFileType* gif, auto require) {
  GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
  for (GifRecordType record = UNDEFINED_RECORD_TYPE; record != IMAGE_DESC_RECORD_TYPE;) {
    require(DGifGetRecordType(gif, &record) && record != TERMINATE_RECORD_TYPE);
    int code = 0;
    GifByteType* block = nullptr;
    if (record == EXTENSION_RECORD_TYPE) require(DGifGetExtension(gif, &code, &block));
    if (code == GRAPHICS_EXT_FUNC_CODE)
      require(block != nullptr && DGifExtensionToGCB(block[0], block + 1, &control));
    while (block != nullptr) require(DGifGetExtensionNext(gif, &block));
  }
  require(DGifGetImageDesc(gif));
  return control.TransparentColor;
}

}  // namespace

void decode_png(std::string_view bytes, Pixels& pixels) {
  constexpr std::size_t kMostChunkBytes = 64 << 20;
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> png(spng_ctx_new(SPNG_CTX_IGNORE_ADLER32),
                                                           spng_ctx_free);
  spng_set_crc_action(png.get(), SPNG_CRC_USE, SPNG_CRC_USE);
  spng_set_chunk_limits(png.get(), kMostChunkBytes, kMostChunkBytes);
  spng_set_png_buffer(png.get(), bytes.data(), bytes.size());
  int fault =
      spng_decode_image(png.get(), pixels.data(), pixels.size(), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
  constexpr std::size_t kEndChunkRest = 8;  // its name, and a checksum that libspng never reads
  if (fault == 0 && bytes.rfind("IEND") > bytes.size() - kEndChunkRest) fault = SPNG_IO_EOF;
  if (fault != 0) throw ImageError(fault == SPNG_IO_EOF ? kCutShort : kDamaged);
}

void decode_jpeg(std::string_view bytes, ImageSize declared, Pixels& pixels) {
  JpegReader reader;
  reader.read(bytes, declared, pixels.data());
  if (reader.fault != nullptr) throw ImageError(reader.fault);
  if (reader.jpeg.out_color_space != JCS_CMYK) return;
  // Inks are stored inverted, so each is a share of the light that black leaves.
  for (std::uint8_t* pixel = pixels.data(); pixel != pixels.data() + pixels.size(); pixel += 4) {
    for (int ink = 0; ink < 3; ++ink)
      pixel[ink] = static_cast<std::uint8_t>((pixel[ink] * pixel[3] + 127) / 255);
    pixel[3] = 255;
  }
}

void decode_gif(std::string_view bytes, ImageSize declared, Pixels& pixels) {
  const auto take = [](GifFileType* from, GifByteType* to, int count) {
    auto& rest = *static_cast<std::string_view*>(from->UserData);
    const std::size_t taken = rest.copy(reinterpret_cast<char*>(to), count);
    rest.remove_prefix(taken);
    return static_cast<int>(taken);
  };
  const auto require = [&](bool condition) {
    if (!condition) throw ImageError(bytes.empty() ? kCutShort : kDamaged);
  };
  const std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif(
      DGifOpen(&bytes, take, nullptr), [](GifFileType* open) { DGifCloseFile(open, nullptr); });
  require(gif != nullptr);
  const int transparent = start_first_frame(gif.get(), require);
  const GifImageDesc& frame = gif->Image;
  const ColorMapObject* palette = frame.ColorMap != nullptr ? frame.ColorMap : gif->SColorMap;
  require(palette != nullptr && frame.Width > 0 && frame.Left + frame.Width <= declared.width &&
          frame.Top + frame.Height <= declared.height);

  std::vector<GifPixelType> line(frame.Width);
  const auto read_rows = [&](int first, int step) {
    for (int row = first; row < frame.Height; row += step) {
      require(DGifGetLine(gif.get(), line.data(), frame.Width));
      std::uint8_t* out = &pixels[4 * ((frame.Top + row) * declared.width + frame.Left)];
      for (const GifPixelType index : line) {
        if (index != transparent && index < palette->ColorCount) {
          const GifColorType color = palette->Colors[index];
          std::ranges::copy(std::array<std::uint8_t, 4>{color.Red, color.Green, color.Blue, 255},
                            out);
        }
        out += 4;
      }
    }
  };
  if (!frame.Interlace) return read_rows(0, 1);
  for (const auto& [first, step] : {std::pair(0, 8), {4, 8}, {2, 4}, {1, 2}})
    read_rows(first, step);
}

}  // namespace mote::images
