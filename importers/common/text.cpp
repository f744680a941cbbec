#include "importers/common/text.hpp"

#include <algorithm>
#include <limits>

#include "compiler/src/input/numbers.hpp"

namespace mote::importer {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

}  // namespace

SourceFile decode_source(const std::filesystem::path& path, std::string_view bytes) {
  std::string text;
  for (const char byte :
       compiler::decode_text(bytes, "L1")) {  // Latin-1 proper, which takes any byte
    text.push_back(byte);
    if (text.ends_with(kNoBreakSpace))
      text.replace(text.size() - kNoBreakSpace.size(), text.npos, " ");
  }
  return {path, text};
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

std::string_view after_spaces_and_comments(std::string_view text) {
  while (!text.empty() && (is_space(text[0]) || comment_length(text) != 0))
    text.remove_prefix(std::max<std::size_t>(comment_length(text), 1));
  return text;
}

std::optional<LeadingNumber> leading_number(std::string_view text) {
  text = trim(text);
  const bool negative = text.starts_with('-') || text.starts_with(kTypographicMinus);
  if (text.starts_with(kTypographicMinus)) {
    text.remove_prefix(kTypographicMinus.size());
  } else if (negative || text.starts_with('+')) {
    text.remove_prefix(1);
  }
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) return std::nullopt;
  double value = 0;
  const auto [end, error] = compiler::scan_number(text, value);
  if (error != std::errc() || value > std::numeric_limits<float>::max()) return std::nullopt;
  const std::string_view rest = text.substr(static_cast<std::size_t>(end - text.data()));
  return LeadingNumber{negative ? -value : value,
                       rest.find_first_not_of("fF,;") == std::string_view::npos};
}

double number_or_zero(std::string_view text) {
  return leading_number(text).value_or(LeadingNumber()).value;
}

}  // namespace mote::importer
