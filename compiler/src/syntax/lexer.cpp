#include "compiler/src/syntax/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/input/numbers.hpp"

namespace mote::compiler {
namespace {

struct Spelling {
  std::string_view written;
  std::string_view plain = written;
};

// Longer ones first.
constexpr auto kSymbols = std::to_array<Spelling>(
    {{"+/-", "+-"}, {"+−", "+-"}, {".."}, {"+-"},      {"<="},     {">="},     {"=="}, {"!="},
     {"&&"},        {"||"},       {"^^"}, {"±", "+-"}, {"−", "-"}, {"–", "-"}, {"+"},  {"-"},
     {"*"},         {"/"},        {"%"},  {"<"},       {">"},      {"!"},      {"?"},  {":"},
     {";"},         {","},        {"."},  {"("},       {")"}});
constexpr auto kWords = std::to_array<Spelling>({{"and", "&&"}, {"or", "||"}, {"not", "!"}});

class Lexer {
 public:
  explicit Lexer(const Text& text) : text_(text), source_(text.value) {}

  Token next() {
    skip_while(is_space);
    begin_ = at_;
    if (at_ == source_.size()) return token(Token::Kind::End);
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) return number();
    if (peek() == '#') return color();
    return is_letter(peek()) ? word() : symbol();
  }

 private:
  static bool is_word_part(char c) { return is_letter(c) || is_digit(c); }

  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }

  void skip_while(bool (*test)(char)) {
    while (test(peek())) ++at_;
  }

  [[nodiscard]] std::string_view taken() const { return source_.substr(begin_, at_ - begin_); }
  [[nodiscard]] Token token(Token::Kind kind) const { return {kind, taken(), 0, begin_, at_}; }
  [[nodiscard]] Token symbol_token(std::string_view plain) const {
    return {Token::Kind::Symbol, plain, 0, begin_, at_};
  }
  [[noreturn]] void fail(std::string_view what) const {
    throw SourceError(text_.at(begin_, at_), fmt::format("'{}' {}", taken(), what));
  }

  Token number() {
    skip_while(is_digit);
    if (peek() == '.' && peek(1) != '.') {
      ++at_;
      skip_while(is_digit);
    }
    const std::size_t sign = peek(1) == '-' || peek(1) == '+' ? 1 : 0;
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) {
      at_ += 1 + sign;
      skip_while(is_digit);
    }
    if (same_name(source_.substr(at_, 4), "e−") && is_digit(peek(4))) {
      at_ += 4;
      skip_while(is_digit);
    }
    std::string plain(taken());
    if (const std::size_t minus = plain.find("−"); minus != std::string::npos)
      plain.replace(minus, 3, "-");
    double value = 0;
    const std::errc fault = scan_number(plain, value).ec;
    if (peek() == 'f' || peek() == 'F') ++at_;
    if (is_word_part(peek()) || (peek() == '.' && is_digit(peek(1)))) {
      skip_while([](char c) { return is_word_part(c) || c == '.'; });
      fail("is not a number; write no units, which are metres, seconds and degrees");
    }
    if (fault != std::errc() || value > std::numeric_limits<float>::max()) {
      fail("is out of a float's range");
    }
    Token result = token(Token::Kind::Number);
    result.number = static_cast<float>(value);
    return result;
  }

  Token color() {
    ++at_;
    skip_while(is_word_part);
    const std::string_view digits = taken().substr(1);
    const std::size_t count = digits.size();
    if ((count != 3 && count != 4 && count != 6 && count != 8) ||
        digits.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
      fail("is not a colour, which has 3, 4, 6 or 8 hexadecimal digits");
    }
    return token(Token::Kind::Color);
  }

  Token word() {
    skip_while(is_word_part);
    for (const Spelling& spelling : kWords) {
      if (same_name(taken(), spelling.written)) return symbol_token(spelling.plain);
    }
    return token(Token::Kind::Name);
  }

  Token symbol() {
    if (source_.substr(at_).starts_with("...")) {
      at_ += 3;
      fail("could be read two ways; a range has two dots, as in 1 .. 2 or 0 .. .5");
    }
    for (const Spelling& spelling : kSymbols) {
      if (!source_.substr(at_).starts_with(spelling.written)) continue;
      at_ += spelling.written.size();
      if (taken() == "–" && begin_ > 0 && is_digit(source_[begin_ - 1]) && is_digit(peek()))
        fail("could be a minus or a range; write 1 - 2 or 1 .. 2");
      return symbol_token(spelling.plain);
    }
    ++at_;
    skip_while(is_utf8_tail);
    if (taken() == "=") fail("is not an operator; compare with '=='");
    if (taken() == "^") fail("is not an operator; write pow(a, b)");
    if (taken() == "$") fail("is for text; in a number, write the argument's name alone");
    if (taken() == "\xC2\xA0") fail("is a no-break space; write a plain one");
    if (std::ranges::count(kCurlyQuotes, taken()) != 0)
      fail("is a curly quote; a value stands between straight ones, and holds none");
    if (taken() == "…") fail("is an ellipsis; a range has two dots, as in 1 .. 2");
    fail("has no meaning in a value");
  }

  const Text& text_;
  std::string_view source_;
  std::size_t begin_ = 0;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Token> tokenize(const Text& text) {
  Lexer lexer(text);
  std::vector<Token> tokens = {lexer.next()};
  while (tokens.back().kind != Token::Kind::End) tokens.push_back(lexer.next());
  return tokens;
}

}  // namespace mote::compiler
