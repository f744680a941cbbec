// The tokens of an attribute's value.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/src/input/source.hpp"

namespace mote::compiler {

struct Token {
  enum class Kind : std::uint8_t { Number, Color, Name, Symbol, End };

  Kind kind = Kind::End;
  // A Symbol's is its plain spelling: "+-" for '±', "&&" for `and`. Others point into the text.
  std::string_view spelling;
  float number = 0;
  std::size_t begin = 0;  // bytes into the text
  std::size_t end = 0;

  [[nodiscard]] bool is(std::string_view symbol) const {
    return kind == Kind::Symbol && spelling == symbol;
  }
};

// Ends with an End token. Throws SourceError.
std::vector<Token> tokenize(const Text& text);

}  // namespace mote::compiler
