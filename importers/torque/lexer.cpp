#include "importers/torque/lexer.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace mote::importer::torque {
namespace {

using Kind = Token::Kind;

struct Match {
  Kind kind;
  std::size_t length;
};

bool starts_name(char c) { return is_letter(c) || static_cast<unsigned char>(c) >= 0x80; }
bool continues_name(char c) { return starts_name(c) || is_digit(c); }

Match match_string(std::string_view text) {
  std::size_t at = 1;
  for (; at < text.size() && text[at] != '\n' && text[at] != '\r'; ++at) {
    if (text[at] == text[0]) return {Kind::String, at + 1};
    if (text[at] == '\\' && at + 1 < text.size()) ++at;
  }
  return {Kind::OpenString, at};
}

Match match_number(std::string_view text) {
  const auto continues = [&](std::size_t at) {
    const bool after_exponent = text[at - 1] == 'e' || text[at - 1] == 'E';
    return continues_name(text[at]) || text[at] == '.' ||
           (after_exponent && (text[at] == '-' || text[at] == '+'));
  };
  std::size_t at = 1;
  while (at < text.size() && continues(at)) ++at;
  return {Kind::Number, at};
}

Match match_name(std::string_view text, Kind kind) {
  std::size_t at = 1;
  while (at < text.size()) {
    const bool scoped = kind == Kind::Variable && text.substr(at).starts_with("::");
    if (!scoped && !continues_name(text[at])) break;
    at += scoped ? 2 : 1;
  }
  return {kind, at};
}

Match match(std::string_view text) {
  constexpr std::array<std::string_view, 18> kLongMarks = {
      "!$=", "$=", "==", "!=", "<=", ">=", "&&", "||", "<<",
      ">>",  "::", "+=", "-=", "*=", "/=", "++", "--", kTypographicMinus};
  if (text.empty()) return {Kind::End, 0};
  for (const std::string_view mark : kLongMarks) {
    if (text.starts_with(mark)) return {Kind::Mark, mark.size()};
  }
  const char first = text[0];
  const char second = text.size() > 1 ? text[1] : ' ';
  if (first == '"' || first == '\'') return match_string(text);
  if (is_digit(first) || (first == '.' && is_digit(second))) return match_number(text);
  if (starts_name(first)) return match_name(text, Kind::Word);
  if ((first == '$' || first == '%') && starts_name(second))
    return match_name(text, Kind::Variable);
  return {Kind::Mark, 1};
}

}  // namespace

Token Lexer::next() {
  taken_end_ = token_.location.offset + token_.location.length;
  const std::string_view rest = after_spaces_and_comments(text_.substr(taken_end_));
  const auto [kind, length] = match(rest);
  const std::string_view text = rest.substr(0, length);
  const Location location = {file_, static_cast<std::uint32_t>(text_.size() - rest.size()),
                             static_cast<std::uint32_t>(length)};
  return std::exchange(token_, {kind, text == kTypographicMinus ? "-" : text, location});
}

bool Lexer::take(std::string_view spelling) {
  if (!token_.is(spelling)) return false;
  next();
  return true;
}

void Lexer::expect(std::string_view spelling) {
  if (!take(spelling)) fail(in_quotes(spelling));
}

void Lexer::fail(std::string_view expected) const {
  if (token_.kind == Kind::OpenString)
    throw SourceError(token_.location, "this string is not closed");
  const std::size_t at =
      token_.is(",") ? static_cast<std::size_t>(token_.text.data() - text_.data()) : 0;
  if (at > 0 && at + 1 < text_.size() && is_digit(text_[at - 1]) && is_digit(text_[at + 1]))
    throw SourceError(token_.location, std::string(compiler::kDecimalPointHint));
  throw SourceError(token_.location,
                    fmt::format("expected {}, not {}", expected,
                                at_end() ? "the end of the file" : in_quotes(token_.text)));
}

Location Lexer::since(Location first) const {
  return {file_, first.offset, taken_end_ - first.offset};
}

std::string unescaped(std::string_view literal) {
  std::string text;
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    if (literal[at] != '\\') {
      text += literal[at];
      continue;
    }
    // Any other backslash is kept, for paths that were written with single ones.
    const std::size_t known = std::string_view("\\\"'tn").find(literal[at + 1]);
    text += known == std::string_view::npos ? '\\' : "\\\"'\t\n"[known];
    if (known != std::string_view::npos) ++at;
  }
  return text;
}

}  // namespace mote::importer::torque
