#include "importers/designer/embedded.hpp"

#include <optional>

#include "importers/common/image.hpp"
#include "importers/common/limits.hpp"
#include "importers/common/text.hpp"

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

}  // namespace

std::string unpack_texture(std::string_view data) {
  const std::string bytes = from_base64(data).value_or(std::string(data));
  const bool is_packed = bytes.starts_with("\x1F\x8B") || bytes.starts_with('\x78');
  return is_packed ? inflated(bytes, kMaxImageBytes) : bytes;
}

}  // namespace mote::importer::designer
