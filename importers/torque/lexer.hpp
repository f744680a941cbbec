// The tokens of TorqueScript, read one at a time.
#pragma once

#include <string>
#include <string_view>

#include "importers/common/text.hpp"

namespace mote::importer::torque {

struct Token {
  enum class Kind : std::uint8_t { End, Word, Number, String, OpenString, Variable, Mark };

  Kind kind = Kind::End;
  std::string_view text;  // as written, with its quotes or its sign of scope
  Location location;

  // Whether it is this word or mark.
  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
};

class Lexer {
 public:
  // `file` is null for text that is in no file.
  Lexer(std::string_view text, const SourceFile* file) : text_(text), file_(file) { next(); }

  [[nodiscard]] const Token& peek() const { return token_; }
  [[nodiscard]] bool at_end() const { return token_.kind == Token::Kind::End; }
  Token next();
  bool take(std::string_view spelling);

  // Both throw SourceError.
  void expect(std::string_view spelling);
  [[noreturn]] void fail(std::string_view expected) const;

  // The values and declarations read from it, each of which is far more work than a token.
  std::size_t values = 0;

  // From the start of `first` to the end of the token that was taken last.
  [[nodiscard]] Location since(Location first) const;

 private:
  std::string_view text_;
  const SourceFile* file_;
  Token token_;
  std::uint32_t taken_end_ = 0;
};

// What a String token stands for.
std::string unescaped(std::string_view literal);

}  // namespace mote::importer::torque
