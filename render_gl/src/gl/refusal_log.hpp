// Logs why a renderer's calls fail, once for each cause.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "runtime/src/base/log_line.hpp"

namespace mote::gl {

class RefusalLog {
 public:
  explicit RefusalLog(const LogSink& sink) : sink_(sink) {}

  // `cause` is a literal.
  void note(std::string_view what, const char* cause) {
    const std::span<const char*> told = std::span(told_).first(count_);
    if (std::ranges::count(told, std::string_view(cause)) != 0) return;
    if (count_ < told_.size()) told_[count_++] = cause;
    log_line(sink_, {"cannot ", what, ": ", cause});
  }

 private:
  LogSink sink_;
  std::array<const char*, 32> told_{};  // there are fewer causes
  std::size_t count_ = 0;
};

}  // namespace mote::gl
