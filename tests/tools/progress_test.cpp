// Reports of progress, against a clock that the test sets.

#include "tools/common/progress.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace mote::test::progress_tests {
namespace {

using tools::ProgressMode;

// Eight frames, each of which takes `seconds`.
std::string reports(ProgressMode mode, bool is_terminal, double seconds) {
  std::ostringstream out;
  double now = 100;
  {
    tools::Progress progress(mode, out, is_terminal, [&] { return now; });
    for (std::uint64_t frame = 1; frame <= 8; ++frame) {
      now += seconds;
      progress.report("frame", frame, 8);
    }
  }
  return out.str();
}

TEST(Progress, QuickWorkIsSilentUnlessAsked) {
  EXPECT_EQ(reports(ProgressMode::Auto, true, 0.125), "");
  EXPECT_EQ(reports(ProgressMode::Never, true, 60), "");
  EXPECT_EQ(reports(ProgressMode::Always, false, 0.125),
            "mote: frame 1 of 8 (12%)\nmote: frame 8 of 8 (100%)\n");
}

TEST(Progress, ALogGetsALineEveryTwoSeconds) {
  EXPECT_EQ(reports(ProgressMode::Auto, false, 0.75),
            "mote: frame 3 of 8 (37%)\nmote: frame 6 of 8 (75%)\n");
}

TEST(Progress, ATerminalGetsOneLineWhichIsWipedAtTheEnd) {
  const std::string last = "mote: frame 8 of 8 (100%)";
  EXPECT_EQ(reports(ProgressMode::Auto, true, 0.3),
            "\rmote: frame 7 of 8 (87%)\r" + last + "\r" + std::string(last.size(), ' ') + "\r");
}

}  // namespace
}  // namespace mote::test::progress_tests
