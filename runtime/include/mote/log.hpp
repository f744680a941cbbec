// Where Mote reports what a game would otherwise have to poll for.
#pragma once

namespace mote {

// It gets a line the first time that a call is refused, something runs out or a name is unknown;
// each line says what to change. Results and statistics report the same things. By default the
// lines go to standard error.
struct LogSink {
  // `line` is UTF-8, has no newline, and lasts for the call. It is called on the thread that calls
  // Mote, and must not call it back.
  void (*write)(void* user, const char* line) = nullptr;
  void* user = nullptr;
};

inline constexpr LogSink kNoLog = {[](void* /*user*/, const char* /*line*/) {}};

}  // namespace mote
