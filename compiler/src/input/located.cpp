#include "compiler/src/input/located.hpp"

#include <algorithm>
#include <utility>

namespace mote::compiler {

Diagnostic located(Severity severity, Location location, std::string message) {
  const SourceFile& file = *location.file;
  const std::uint32_t start = file.line_starts[location.line() - 1];
  const std::size_t next = location.line() < file.line_starts.size()
                               ? file.line_starts[location.line()]
                               : file.text.size();
  std::string_view line = std::string_view(file.text).substr(start, next - start);
  while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
  const auto column_of = [&](std::size_t offset) {
    return file.characters_before(std::min(offset, start + line.size())) -
           file.characters_before(start) + 1;
  };
  const std::uint32_t column = column_of(location.offset);

  // Every diagnostic holds its own copy, so a line of megabytes is cut short.
  constexpr std::size_t kLongestQuote = 64 << 10;
  std::size_t quoted = std::min(line.size(), kLongestQuote);
  while (quoted > 0 && quoted < line.size() && is_utf8_tail(line[quoted])) --quoted;
  if (location.offset - start > kLongestQuote) quoted = 0;
  return {.severity = severity,
          .file = file.path.string(),
          .line = location.line(),
          .column = column,
          .length = column_of(std::size_t{location.offset} + location.length) - column,
          .message = std::move(message),
          .source_line = std::string(line.substr(0, quoted))};
}

}  // namespace mote::compiler
