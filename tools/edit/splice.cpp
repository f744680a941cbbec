#include "tools/edit/splice.hpp"

#include <algorithm>

#include "compiler/src/input/encoding.hpp"

namespace mote::tools::edit {

std::string spliced(std::string_view text, const Splices& splices) {
  std::string result;
  std::size_t at = 0;
  for (const Splice& splice : splices) {
    result.append(Span{at, splice.span.begin}.of(text)).append(splice.text);
    at = splice.span.end;
  }
  return result.append(text.substr(at));
}

Splice difference(std::string_view before, std::string_view after) {
  const auto cuts_character = [](std::string_view text, std::size_t at) {
    return at < text.size() && compiler::is_utf8_tail(text[at]);
  };
  const std::size_t shorter = std::min(before.size(), after.size());
  std::size_t head = 0;
  while (head < shorter && before[head] == after[head]) ++head;
  while (head > 0 && cuts_character(before, head)) --head;
  std::size_t tail = 0;
  while (head + tail < shorter && before.rbegin()[tail] == after.rbegin()[tail]) ++tail;
  while (cuts_character(before, before.size() - tail)) --tail;
  return {{head, before.size() - tail}, std::string(Span{head, after.size() - tail}.of(after))};
}

}  // namespace mote::tools::edit
