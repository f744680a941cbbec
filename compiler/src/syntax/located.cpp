#include "compiler/src/syntax/located.hpp"

#include <algorithm>
#include <utility>

namespace mote::compiler {
namespace {

std::uint32_t characters(std::string_view text) {
  return static_cast<std::uint32_t>(
      std::ranges::count_if(text, [](char c) { return !is_utf8_tail(c); }));
}

}  // namespace

Diagnostic located(Severity severity, Location location, std::string message) {
  const SourceFile& file = *location.file;
  const std::uint32_t start = file.line_starts[location.line() - 1];
  std::string_view line = std::string_view(file.text).substr(start);
  line = line.substr(0, line.find_first_of("\r\n"));
  const std::size_t before = std::min<std::size_t>(location.offset - start, line.size());
  return {.severity = severity,
          .file = file.path.string(),
          .line = location.line(),
          .column = characters(line.substr(0, before)) + 1,
          .length = characters(line.substr(before, location.length)),
          .message = std::move(message),
          .source_line = std::string(line)};
}

}  // namespace mote::compiler
