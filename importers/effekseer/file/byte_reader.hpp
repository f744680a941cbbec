// Reads Effekseer's binary files, whose numbers are little-endian.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace mote::importer::effekseer {

// Its text follows the file's name, as in "is cut short".
struct DamagedFile : std::runtime_error {
  using runtime_error::runtime_error;
};

// It borrows the bytes, and throws DamagedFile at their end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::size_t left() const { return rest_.size(); }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw DamagedFile("is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class Number>
  Number read() {
    static_assert(std::endian::native == std::endian::little);
    Number number{};
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    return number;
  }

  // Where the rest is chunks of a tag, a size and a payload: the payload of the next with this tag.
  std::optional<std::string_view> find_chunk(std::string_view tag) {
    while (!rest_.empty()) {
      const bool is_wanted = take(4) == tag;
      const std::string_view payload = take(read<std::uint32_t>());
      if (is_wanted) return payload;
    }
    return std::nullopt;
  }

 private:
  std::string_view rest_;
};

}  // namespace mote::importer::effekseer
