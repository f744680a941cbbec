#include "tests/support/desktop.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <chrono>
#include <csignal>
#include <thread>

namespace mote::test {

bool comes_true(const std::function<bool()>& test) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!test()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

Process::Process(const std::string& command) : id_(fork()) {
  if (id_ < 0) throw std::runtime_error("cannot start " + command);
  if (id_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);  // so that a test that crashes leaves nothing running
  std::signal(SIGINT, SIG_DFL);      // which a shell ignores for what it runs in the background
  execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
  _exit(127);
}

void Process::signal(int number) const { kill(id_, number); }

std::optional<int> Process::await_end() {
  int status = 0;
  if (!comes_true([&] { return waitpid(id_, &status, WNOHANG) == id_; })) return std::nullopt;
  id_ = -1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

Process::~Process() {
  if (id_ < 0) return;
  kill(id_, SIGTERM);
  waitpid(id_, nullptr, 0);
}

Desktop::Desktop(glm::ivec2 size)
    : size_(size),
      server_(fmt::format("cd '{}' && exec Xvfb -displayfd 3 -nolisten tcp -nocursor -noreset "
                          "-fbdir . -screen 0 {}x{}x24 3>name 2>log",
                          folder_.path.string(), size.x, size.y)) {
  const std::filesystem::path file = folder_.path / "name";
  if (!comes_true([&] { return std::filesystem::exists(file) && read_text(file).ends_with('\n'); }))
    throw std::runtime_error("Xvfb did not start: " + read_text(folder_.path / "log"));
  name_ = fmt::format(":{}", std::stoi(read_text(file)));
}

std::string Desktop::on_display(const std::string& command) const {
  return fmt::format("unset WAYLAND_DISPLAY; DISPLAY={} exec {}", name_, command);
}

void Desktop::act(const std::string& words) const {
  if (std::system(on_display("xdotool " + words).c_str()) != 0)
    throw std::runtime_error("xdotool failed: " + words);
}

// The file ends with the pixels, as blue, green, red and an unused byte.
tools::Image Desktop::screen() const {
  const std::string dump = read_text(folder_.path / "Xvfb_screen0");
  const char* pixels = dump.data() + dump.size() - std::size_t{4} * size_.x * size_.y;
  return tools::paint_image(size_.x, size_.y, [&](int x, int y) {
    const char* pixel = pixels + std::ptrdiff_t{4} * (y * size_.x + x);
    return tools::Pixel(pixel[2], pixel[1], pixel[0], 255);
  });
}

bool Desktop::shows(const std::function<bool(const tools::Image&)>& test) const {
  return comes_true([&] { return test(screen()); });
}

}  // namespace mote::test
