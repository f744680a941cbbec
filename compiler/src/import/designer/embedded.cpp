#include "compiler/src/import/designer/embedded.hpp"

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>
#include <optional>

#include "compiler/src/import/image.hpp"
#include "compiler/src/import/limits.hpp"
#include "compiler/src/import/text.hpp"

namespace mote::importer::designer {
namespace {

// The padding may be short.
std::optional<std::string> from_base64(std::string_view text) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::uint32_t bits = 0;
  int count = 0;
  for (const char c : text) {
    if (is_space(c) || c == '=') continue;
    const std::size_t digit = kDigits.find(c);
    if (digit == std::string_view::npos) return std::nullopt;
    bits = bits << 6 | static_cast<std::uint32_t>(digit);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += static_cast<char>(bits >> count);
  }
  return bytes;
}

std::string inflated(std::string_view packed) {
  constexpr int kGzipOrZlib = MAX_WBITS + 32;
  z_stream stream = {.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                     .avail_in = static_cast<uInt>(packed.size())};
  if (inflateInit2(&stream, kGzipOrZlib) != Z_OK) throw ImageError("cannot be unpacked");
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);
  std::string bytes;
  std::array<char, 16384> piece{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END)
      throw ImageError(
          fmt::format("is damaged ({})", stream.msg != nullptr ? stream.msg : "cut short"));
    bytes.append(piece.data(), piece.size() - stream.avail_out);
    if (bytes.size() > kMaxImageBytes)
      throw ImageError(fmt::format("unpacks to more than {} MiB", kMaxImageBytes >> 20));
  }
  return bytes;
}

}  // namespace

std::string unpack_texture(std::string_view data) {
  const std::string bytes = from_base64(data).value_or(std::string(data));
  const bool is_packed = bytes.starts_with("\x1F\x8B") || bytes.starts_with('\x78');
  return is_packed ? inflated(bytes) : bytes;
}

}  // namespace mote::importer::designer
