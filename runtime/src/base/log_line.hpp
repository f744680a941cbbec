// Puts a line for a LogSink together, without allocating.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <initializer_list>
#include <string_view>

#include "mote/log.hpp"

namespace mote {

using Line = std::array<char, 512>;

// The parts are cut short at 511 bytes. Control characters become spaces.
inline Line joined_line(std::initializer_list<std::string_view> parts) {
  Line line{};
  std::size_t length = 0;
  for (std::string_view part : parts) {
    std::size_t taken = std::min(part.size(), line.size() - 1 - length);
    while (taken != 0 && taken < part.size() && (part[taken] & 0xC0) == 0x80)
      --taken;  // whole characters
    for (const char byte : part.substr(0, taken))
      line[length++] = static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    if (taken < part.size()) break;
  }
  return line;
}

inline void log_line(const LogSink& sink, std::initializer_list<std::string_view> parts) {
  const Line line = joined_line(parts);
  if (sink.write != nullptr) return sink.write(sink.user, line.data());
  std::fprintf(stderr, "mote: %s\n", line.data());
}

}  // namespace mote
