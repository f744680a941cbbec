#include "compiler/src/syntax/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/src/syntax/located.hpp"

namespace mote::compiler {
namespace {

constexpr std::size_t kMostDiagnostics = 200;

}  // namespace

void Diagnostics::add(Severity severity, Location location, std::string message) {
  const auto file =
      std::ranges::find(files_, location.file, [](const SourceFile& each) { return &each; });
  if (entries_.size() == kMostDiagnostics) return;
  entries_.insert({static_cast<std::size_t>(file - files_.begin()), location.offset,
                   std::move(message), severity, location.length});
}

void Diagnostics::error(Location location, std::string message) {
  if (!error_places_.emplace(location.file, location.offset, location.length).second) return;
  if (error_places_.size() == 1 && entries_.size() == kMostDiagnostics) entries_.clear();
  add(Severity::Error, location, std::move(message));
}

void Diagnostics::warning(Location location, std::string message) {
  add(Severity::Warning, location, std::move(message));
}

std::vector<Diagnostic> Diagnostics::in_source_order() const {
  std::vector<Diagnostic> all;
  for (const Entry& entry : entries_) {
    const Location location = {&files_[entry.file_number], entry.offset, entry.length};
    all.push_back(located(entry.severity, location, entry.message));
  }
  return all;
}

}  // namespace mote::compiler

std::string mote::format_diagnostic(const Diagnostic& diagnostic) {
  const char* severity = diagnostic.severity == Severity::Error ? "error" : "warning";
  if (diagnostic.line == 0) {
    return fmt::format("{}: {}: {}\n", diagnostic.file, severity, diagnostic.message);
  }
  // A very long line is shown only around the caret.
  constexpr std::uint32_t kReach = 160;
  std::string shown;
  std::string marks;
  std::uint32_t column = 0;
  for (const char byte : diagnostic.source_line) {
    const bool starts_character = !compiler::is_utf8_tail(byte);
    column += starts_character ? 1 : 0;
    if (column + kReach < diagnostic.column || column > diagnostic.column + kReach) continue;
    const bool control = static_cast<unsigned char>(byte) < ' ' && byte != '\t';
    shown += control ? '?' : byte;
    if (starts_character && column < diagnostic.column) marks += byte == '\t' ? '\t' : ' ';
  }
  marks += '^' + std::string(std::clamp(diagnostic.length, 1U, kReach) - 1, '~');
  return fmt::format("{}:{}:{}: {}: {}\n{}\n{}\n", diagnostic.file, diagnostic.line,
                     diagnostic.column, severity, diagnostic.message, shown, marks);
}
