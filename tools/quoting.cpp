#include "tools/quoting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdint>

#include "compiler/src/syntax/source.hpp"

namespace mote::tools {
namespace {

// The bytes of the character that starts `text`, or 0 if they are not well formed.
std::size_t character_bytes(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) return 1;
  if (bytes > 4 || bytes > text.size()) return 0;
  std::uint32_t code = lead & (0x7FU >> bytes);
  for (const char tail : text.substr(1, bytes - 1)) code = code << 6 | (tail & 0x3F);
  std::string canonical;
  compiler::append_utf8(canonical, code);
  const bool is_character = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  return is_character && canonical == text.substr(0, bytes) ? bytes : 0;
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::size_t bytes = character_bytes(text);
    if (text[0] == '"' || text[0] == '\\') quoted += '\\';
    if (bytes == 0 || static_cast<unsigned char>(text[0]) < ' ') {
      quoted += fmt::format("\\u{:04x}", bytes == 0 ? 0xFFFD : int{text[0]});
    } else {
      quoted += text.substr(0, bytes);
    }
    text.remove_prefix(bytes == 0 ? 1 : bytes);
  }
  return quoted + '"';
}

std::string csv_field(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",\"\r\n") == std::string_view::npos ? field : '"' + field + '"';
}

std::optional<std::string> xml_attribute(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, character_bytes(text));
    if (character.empty() || static_cast<unsigned char>(text[0]) < ' ' ||
        character == "\xEF\xBF\xBE" || character == "\xEF\xBF\xBF") {
      return std::nullopt;
    }
    escaped += character == "&"    ? "&amp;"
               : character == "<"  ? "&lt;"
               : character == "\"" ? "&quot;"
                                   : character;
    text.remove_prefix(character.size());
  }
  return escaped;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-./").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace mote::tools
