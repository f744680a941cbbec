// Tells the user how far a long job has got.
#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>

namespace mote::tools {

enum class ProgressMode : std::uint8_t { Auto, Always, Never };

// Throws BadUsage.
ProgressMode parse_progress_mode(std::string_view text);

// A terminal gets one line that is rewritten, and wiped at the end. A log gets a line now and then.
class Progress {
 public:
  using Clock = std::function<double()>;  // seconds

  // On standard error.
  explicit Progress(ProgressMode mode);
  Progress(ProgressMode mode, std::ostream& out, bool is_terminal, Clock clock);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { wipe(); }

  // `stage` is such as "drawing frame".
  void report(std::string_view stage, std::uint64_t done, std::uint64_t total);
  // Call it before printing anything else.
  void wipe();

 private:
  ProgressMode mode_;
  std::ostream& out_;
  bool is_terminal_;
  Clock clock_;
  double next_report_;
  std::string stage_;
  std::size_t columns_shown_ = 0;
};

}  // namespace mote::tools
