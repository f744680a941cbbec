// Where Mote reports what a game would otherwise have to poll for. It never prints.
#pragma once

namespace mote {

// It gets a line when an effect is refused, and the first time that something runs out or a name is
// unknown; each line says what to change. Results and statistics report the same things.
struct LogSink {
  // `line` is UTF-8, has no newline, and lasts for the call. It is called on the thread that calls
  // Mote, and must not call it back.
  void (*write)(void* user, const char* line) = nullptr;
  void* user = nullptr;
};

}  // namespace mote
