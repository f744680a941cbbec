#include "compiler/src/import/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace mote::importer {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

}  // namespace

SourceFile decode_source(const std::filesystem::path& path, std::string_view bytes) {
  // UTF-16 with no byte order mark shows in the zeros of its first, ASCII, character.
  const bool unmarked_utf16 = bytes.size() > 1 && (bytes[0] == 0) != (bytes[1] == 0);
  const char* mark = !unmarked_utf16 ? "" : bytes[0] == 0 ? "\xFE\xFF" : "\xFF\xFE";
  const SourceFile file(path, mark + std::string(bytes));
  const bool is_latin1 = !is_utf8(file.text);
  std::string text = "\xEF\xBB\xBF";
  for (const char byte : file.text) {
    is_latin1 ? compiler::append_utf8(text, static_cast<unsigned char>(byte))
              : text.push_back(byte);
    if (text.ends_with(kNoBreakSpace))
      text.replace(text.size() - kNoBreakSpace.size(), text.npos, " ");
  }
  return {path, text};
}

std::size_t utf8_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length ||
      !std::ranges::all_of(text.substr(1, length - 1), compiler::is_utf8_tail)) {
    return 0;
  }
  const auto second = static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool no_character = (lead == 0xED && second >= 0xA0) || (lead == 0xF4 && second >= 0x90);
  return overlong || no_character ? 0 : length;
}

std::filesystem::path path_from_utf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  std::size_t length = std::min(text.size(), kLongest);
  while (length < text.size() && length > 0 && compiler::is_utf8_tail(text[length])) --length;
  std::string shown(text.substr(0, length));
  for (char& c : shown) {
    if (static_cast<unsigned char>(c) < ' ') c = is_space(c) ? ' ' : '?';
  }
  return "'" + shown + (length < text.size() ? "...'" : "'");
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(" \t\r\n")));
  }
  return words;
}

std::size_t comment_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
  if (!text.starts_with("/*")) return 0;
  const std::size_t end = text.find("*/", 2);
  return end == std::string_view::npos ? text.size() : end + 2;
}

std::optional<LeadingNumber> leading_number(std::string_view text) {
  constexpr std::string_view kTypographicMinus = "\xE2\x88\x92";
  text = trim(text);
  const bool negative = text.starts_with('-') || text.starts_with(kTypographicMinus);
  if (text.starts_with(kTypographicMinus)) {
    text.remove_prefix(kTypographicMinus.size());
  } else if (negative || text.starts_with('+')) {
    text.remove_prefix(1);
  }
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || value > std::numeric_limits<float>::max()) return std::nullopt;
  const std::string_view rest = text.substr(static_cast<std::size_t>(end - text.data()));
  return LeadingNumber{negative ? -value : value,
                       rest.find_first_not_of("fF,;") == std::string_view::npos};
}

}  // namespace mote::importer
