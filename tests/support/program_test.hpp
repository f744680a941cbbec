// A fixture that runs the `mote` program as a user does, in a folder of its own.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>

#include "tests/support/playback.hpp"

namespace mote::test {

class ProgramTest : public testing::Test {
 protected:
  // Runs it in the folder, and returns the exit status.
  int shell(const std::string& command) {
    const int status =
        std::system(fmt::format("cd '{}' && {} >out 2>err", folder.path.string(), command).c_str());
    out = file("out");
    err = file("err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
  int mote(const std::string& arguments) { return shell("'" MOTE_PROGRAM "' " + arguments); }
  [[nodiscard]] std::string file(const std::string& name) const {
    return read_text(folder.path / name);
  }

  TempFolder folder;
  std::string out;
  std::string err;
};

}  // namespace mote::test

#define EXPECT_HAS(text, part) EXPECT_NE((text).find(part), std::string::npos) << (text)
