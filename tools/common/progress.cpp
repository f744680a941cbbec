#include "tools/common/progress.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <iostream>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "compiler/src/input/names.hpp"
#include "tools/common/failure.hpp"

namespace mote::tools {
namespace {

// Seconds.
constexpr double kSilentStart = 2;
constexpr double kTerminalInterval = 0.1;
constexpr double kLogInterval = 2;

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

ProgressMode parse_progress_mode(std::string_view text) {
  if (compiler::same_name(text, "auto")) return ProgressMode::Auto;
  if (compiler::same_name(text, "always")) return ProgressMode::Always;
  if (compiler::same_name(text, "never")) return ProgressMode::Never;
  throw BadUsage(fmt::format("--progress '{}': expected auto, always or never", text));
}

Progress::Progress(ProgressMode mode)
    : Progress(mode, std::cerr, isatty(fileno(stderr)) != 0, steady_seconds) {}

Progress::Progress(ProgressMode mode, std::ostream& out, bool is_terminal, Clock clock)
    : mode_(mode),
      out_(out),
      is_terminal_(is_terminal),
      clock_(std::move(clock)),
      next_report_(clock_() + (mode == ProgressMode::Auto ? kSilentStart : 0)) {}

void Progress::report(std::string_view stage, std::uint64_t done, std::uint64_t total) {
  if (mode_ == ProgressMode::Never) return;
  const double now = clock_();
  const bool is_milestone = mode_ == ProgressMode::Always && (stage != stage_ || done == total);
  if (now < next_report_ && !is_milestone) return;
  next_report_ = now + (is_terminal_ ? kTerminalInterval : kLogInterval);
  stage_ = stage;

  const std::string line = fmt::format("mote: {} {} of {} ({}%)", stage, done, total,
                                       total == 0 ? 100 : 100 * done / total);
  if (is_terminal_) {
    out_ << fmt::format("\r{:{}}", line, std::exchange(columns_shown_, line.size())) << std::flush;
  } else {
    out_ << line << '\n' << std::flush;
  }
}

void Progress::wipe() {
  if (columns_shown_ != 0)
    out_ << '\r' << std::string(std::exchange(columns_shown_, 0), ' ') << '\r' << std::flush;
}

}  // namespace mote::tools
