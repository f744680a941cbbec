// Works out TorqueScript's constant expressions.
#pragma once

#include <map>
#include <string>

#include "importers/torque/lexer.hpp"

namespace mote::importer::torque {

// Every value of the language is text.
struct Value {
  enum class Trust : std::uint8_t { Exact, Guessed, Unknown };

  std::string text;  // without any part that is unknown
  Trust trust = Trust::Exact;
  std::string doubt;  // why it is not exact

  // Takes on the other's doubt if that is greater.
  void depend_on(const Value& other);
};

// By name in lower case, with its `$` or `%`.
using Variables = std::map<std::string, Value>;

// Both take what they read from the lexer, and throw SourceError.
Value evaluate(Lexer& lexer, const Variables& variables);
std::string read_variable_name(Lexer& lexer, const Variables& variables);

// `left` and `right` joined by a binary operator, which must be one of the language's.
Value operate(std::string_view mark, Value left, const Value& right);

// As `evaluate`, but goes on to work out a text that starts with `$$`, as the AFX extension does.
Value evaluate_field(Lexer& lexer, const Variables& variables);

bool is_true(std::string_view text);

}  // namespace mote::importer::torque
