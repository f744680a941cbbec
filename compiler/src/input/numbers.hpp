// Numbers in data files, whatever the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace mote::compiler {

// Nothing unless the number is all of `word`. One that is out of range gives 0.
template <class Number>
std::optional<Number> read_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Number number = 0;
  const char* end = word.data() + word.size();
  const bool whole = !word.empty() && std::from_chars(word.data(), end, number).ptr == end;
  return whole ? std::optional(number) : std::nullopt;
}

}  // namespace mote::compiler
