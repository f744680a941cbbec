// A binary property list, which is what Xcode makes of a .plist in a built game. Only its top
// dictionary is read, so no reference can lead round in a circle.

#include <fmt/format.h>

#include <bit>

#include "compiler/src/import/designer/settings.hpp"
#include "compiler/src/import/limits.hpp"

namespace mote::importer::designer {
namespace {

class BinaryPlist {
 public:
  BinaryPlist(std::string_view bytes, Location location) : bytes_(bytes), location_(location) {
    constexpr std::size_t kTrailerBytes = 32;
    if (bytes.size() < kTrailerBytes) refuse();
    const std::size_t trailer = bytes.size() - kTrailerBytes;
    offset_size_ = big_endian(trailer + 6, 1);
    reference_size_ = big_endian(trailer + 7, 1);
    top_ = big_endian(trailer + 16, 8);
    offsets_ = big_endian(trailer + 24, 8);
  }

  Document read() {
    const Object top = object(top_);
    Document document = {.is_plist = true};
    if (top.type != kDictionary) return document;
    if (top.count > kMaxItemsInFile) refuse();
    const auto entry = [&](std::uint64_t index) {
      return text(object(big_endian(top.start + index * reference_size_, reference_size_)));
    };
    std::size_t total = 0;  // many references may lead to one long string
    for (std::uint64_t i = 0; i < top.count; ++i) {
      const Setting& added =
          document.settings.emplace_back(Setting{entry(i), entry(top.count + i), location_});
      total += added.name.size() + added.text.size();
      if (total > 2 * kMaxInputBytes) refuse();
    }
    return document;
  }

 private:
  // The high half of an object's first byte.
  static constexpr std::uint64_t kFlag = 0x0;
  static constexpr std::uint64_t kInteger = 0x1;
  static constexpr std::uint64_t kReal = 0x2;
  static constexpr std::uint64_t kData = 0x4;
  static constexpr std::uint64_t kAscii = 0x5;
  static constexpr std::uint64_t kUtf16 = 0x6;
  static constexpr std::uint64_t kDictionary = 0xD;

  struct Object {
    std::uint64_t type;
    std::uint64_t count;  // of a number, the power of two that is its size
    std::uint64_t start;
  };

  [[noreturn]] void refuse() const {
    throw SourceError(location_, "this binary property list is damaged");
  }

  [[nodiscard]] std::string_view slice(std::uint64_t at, std::uint64_t count) const {
    if (at > bytes_.size() || count > bytes_.size() - at) refuse();
    return bytes_.substr(at, count);
  }

  [[nodiscard]] std::uint64_t big_endian(std::uint64_t at, std::uint64_t count) const {
    std::uint64_t number = 0;
    for (const char byte : slice(at, count))
      number = number << 8 | static_cast<unsigned char>(byte);
    return number;
  }

  [[nodiscard]] Object object(std::uint64_t index) const {
    const std::uint64_t at = big_endian(offsets_ + index * offset_size_, offset_size_);
    const std::uint64_t marker = big_endian(at, 1);
    if (marker >> 4 < kData || (marker & 0xF) != 0xF) return {marker >> 4, marker & 0xF, at + 1};
    const std::uint64_t size = std::uint64_t{1} << (big_endian(at + 1, 1) & 0x3);
    return {marker >> 4, big_endian(at + 2, size), at + 2 + size};
  }

  [[nodiscard]] std::string text(const Object& value) const {
    const auto bits = [&] {
      return big_endian(value.start, std::uint64_t{1} << std::min<std::uint64_t>(value.count, 4));
    };
    switch (value.type) {
      case kFlag: return value.count == 9 ? "true" : "false";
      case kInteger: return std::to_string(static_cast<std::int64_t>(bits()));
      case kReal:
        if (value.count == 2)
          return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits())));
        return fmt::format("{}", std::bit_cast<double>(bits()));
      case kData:
      case kAscii: return std::string(slice(value.start, value.count));
      case kUtf16:
        return SourceFile({}, "\xFE\xFF" + std::string(slice(value.start, 2 * value.count))).text;
      default: return {};
    }
  }

  std::string_view bytes_;
  Location location_;
  std::uint64_t offset_size_ = 0;
  std::uint64_t reference_size_ = 0;
  std::uint64_t top_ = 0;
  std::uint64_t offsets_ = 0;
};

}  // namespace

Document read_binary_plist(std::string_view bytes, Location location) {
  return BinaryPlist(bytes, location).read();
}

}  // namespace mote::importer::designer
