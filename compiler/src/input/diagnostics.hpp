// Collects errors and warnings, so that one run reports them all, and keeps the files that they
// point into.
#pragma once

#include <deque>
#include <set>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/src/input/source.hpp"
#include "mote/compiler.hpp"

namespace mote::compiler {

// Abandons one attribute or declaration. Whoever catches it reports it and carries on.
struct SourceError : std::runtime_error {
  SourceError(Location where, const std::string& message)
      : runtime_error(message), location(where) {}
  Location location;
};

// Abandons the whole effect, because going on past a limit is what the limit is there to prevent.
struct LimitError : std::runtime_error {
  LimitError(Location where, const std::string& message)
      : runtime_error(message), location(where) {}
  Location location;
};

// Something of which one effect may use only so much.
class Allowance {
 public:
  // In `refusal`, {} stands for the limit, and {mib} for it in MiB.
  Allowance(std::size_t limit, const char* refusal) : limit_(limit), refusal_(refusal) {}

  // Throws LimitError once the total is past the limit.
  void spend(std::size_t amount, Location location);

 private:
  std::size_t limit_;
  const char* refusal_;
  std::size_t spent_ = 0;
};

// Of attributes' text, which costs time whenever a template, a Let or a curve is used.
Allowance text_allowance();

class Diagnostics {
 public:
  // Keeps a file for as long as locations may refer to it.
  const SourceFile& add_file(std::filesystem::path path, std::string_view bytes,
                             Location played_at = {});

  // Notes that the result depends on the file that `written` names, and returns its path. Throws
  // SourceError or LimitError.
  const std::filesystem::path& depend_on(const Text& written);
  [[nodiscard]] const std::set<std::filesystem::path>& dependencies() const {
    return dependencies_;
  }

  // A template, a Let or a nested file is compiled once for each use, so a place reports only its
  // first fault.
  // Throws LimitError when there have been too many.
  void error(Location location, std::string message);
  void warning(Location location, std::string message);

  // Reports what ended the compilation.
  void stop(const LimitError& fault);

  // Runs `action`, and reports a SourceError from it after `context`. Returns whether it finished.
  template <class Action>
  bool attempt(const std::string& context, Action action) {
    try {
      action();
      return true;
    } catch (const SourceError& fault) {
      error(fault.location, context.empty() ? fault.what() : context + ": " + fault.what());
      return false;
    }
  }

  [[nodiscard]] bool has_errors() const { return !error_places_.empty(); }
  [[nodiscard]] std::vector<Diagnostic> in_source_order() const;

 private:
  struct Entry {
    std::size_t file_number;
    std::uint32_t offset;
    std::string message;
    Severity severity;
    std::uint32_t length;
    auto operator<=>(const Entry&) const = default;
  };
  void add(Severity severity, Location location, std::string message);

  std::deque<SourceFile> files_;
  std::set<std::filesystem::path> dependencies_;
  std::set<Entry> entries_;
  std::set<std::tuple<std::filesystem::path, std::uint32_t, std::uint32_t>> error_places_;
  std::set<std::tuple<std::filesystem::path, std::uint32_t, std::string>> warnings_;
  std::size_t errors_ = 0;  // with those that were repeats
};

}  // namespace mote::compiler
