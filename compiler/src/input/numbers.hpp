// Numbers in text, whatever the locale.
#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string_view>

namespace mote::compiler {

// As std::from_chars, which libc++ lacks for floats before version 20.
std::from_chars_result scan_number(std::string_view text, float& number);
std::from_chars_result scan_number(std::string_view text, double& number);
template <std::integral Whole>
std::from_chars_result scan_number(std::string_view text, Whole& number) {
  return std::from_chars(text.data(), text.data() + text.size(), number);
}

// Nothing unless the number is all of `word`. One that is out of range gives 0.
template <class Number>
std::optional<Number> read_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Number number = 0;
  const bool whole = !word.empty() && scan_number(word, number).ptr == word.data() + word.size();
  return whole ? std::optional(number) : std::nullopt;
}

}  // namespace mote::compiler
