#include "compiler/src/syntax/encoding.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "compiler/src/syntax/names.hpp"

namespace mote::compiler {
namespace {

std::string from_utf16(std::string_view bytes, std::endian order) {
  const auto unit = [&](std::size_t at) -> std::uint32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return order == std::endian::big ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if (code >> 10 == 0xD800 >> 10 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0xDC00 >> 10) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, code);
  }
  return text;
}

// Editors that add a blank line or a comment at the top push the declaration down.
bool declares_latin1(std::string_view bytes) {
  bytes = trim(bytes);
  while (bytes.starts_with("<!--") && bytes.find("-->") != std::string_view::npos)
    bytes = trim(bytes.substr(bytes.find("-->") + 3));
  if (!same_name(bytes.substr(0, 5), "<?xml")) return false;
  const std::string declaration = lower_case(bytes.substr(0, bytes.find("?>")));
  const std::size_t label = declaration.find_first_of("'\"", declaration.find("encoding"));
  if (label == std::string::npos) return false;
  const std::string name =
      declaration.substr(label + 1, declaration.find(declaration[label], label + 1) - label - 1);
  constexpr auto kNames = std::to_array<std::string_view>(
      {"iso-8859-1", "iso8859-1", "iso_8859-1", "latin1", "latin-1", "windows-1252", "cp1252"});
  return std::ranges::count(kNames, trim(name)) != 0;
}

// Windows puts dashes and quotes where Latin-1 has control codes, whichever it says that it wrote.
std::string from_latin1(std::string_view bytes) {
  constexpr std::u16string_view kFrom80 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  static_assert(kFrom80.size() == 32);
  std::string text;
  for (const char byte : bytes) {
    const std::uint32_t code = static_cast<unsigned char>(byte);
    append_utf8(text, code - 0x80 < kFrom80.size() ? kFrom80[code - 0x80] : code);
  }
  return text;
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), std::endian::little);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), std::endian::big);
  // With no mark, UTF-16 shows in the zero of its first, ASCII, character.
  if (bytes.size() > 1 && (bytes[0] == 0) != (bytes[1] == 0))
    return from_utf16(bytes, bytes[0] == 0 ? std::endian::big : std::endian::little);
  return declares_latin1(bytes) ? from_latin1(bytes) : std::string(bytes);
}

void append_utf8(std::string& text, std::uint32_t code_point) {
  if (code_point < 0x80) {
    text += static_cast<char>(code_point);
    return;
  }
  const int tails = 1 + (code_point >= 0x800 ? 1 : 0) + (code_point >= 0x10000 ? 1 : 0);
  text += static_cast<char>(0xFF80U >> tails | code_point >> (6 * tails));
  for (int tail = tails - 1; tail >= 0; --tail) {
    text += static_cast<char>(0x80 | (code_point >> (6 * tail) & 0x3F));
  }
}

std::size_t utf8_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length ||
      !std::ranges::all_of(text.substr(1, length - 1), is_utf8_tail)) {
    return 0;
  }
  const auto second = static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool no_character = (lead == 0xED && second >= 0xA0) || (lead == 0xF4 && second >= 0x90);
  return overlong || no_character ? 0 : length;
}

std::size_t find_invalid_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = utf8_length(text.substr(at));
    if (length == 0) return at;
    at += length;
  }
  return std::string_view::npos;
}

}  // namespace mote::compiler
