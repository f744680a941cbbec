// A display of its own (Xvfb), for tests that open a real window.
#pragma once

#include <functional>
#include <glm/glm.hpp>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/playback.hpp"
#include "tools/pictures/image.hpp"

namespace mote::test {

// Waits for `test` to pass. False if it has not in a minute.
bool comes_true(const std::function<bool()>& test);

// A shell command that runs until it ends or this is destroyed.
class Process {
 public:
  explicit Process(const std::string& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  // Waits a minute at most for its exit status.
  std::optional<int> await_end();

 private:
  int id_ = -1;
};

// It has no window manager, so a window opens at the top left and has the keys while the pointer is
// over it.
class Desktop {
 public:
  // Throws if Xvfb does not start.
  explicit Desktop(glm::ivec2 size);

  // Runs the command on this display, in place of the shell.
  [[nodiscard]] std::string on_display(const std::string& command) const;
  // Moves the mouse or types, in xdotool's words.
  void act(const std::string& words) const;

  // As a desktop's settings do, for the windows that open afterwards.
  void set_dpi(int dpi) const;
  // What a window manager does when the close box of each window is clicked.
  void click_close_boxes() const;

  [[nodiscard]] tools::Image screen() const;
  // Waits for a screen that passes `test`. False if none comes in a minute.
  [[nodiscard]] bool shows(const std::function<bool(const tools::Image&)>& test) const;

 private:
  TempFolder folder_;
  glm::ivec2 size_;
  Process server_;
  std::string name_;
};

}  // namespace mote::test
