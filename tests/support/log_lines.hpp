// Keeps the lines of a log.
#pragma once

#include <string>
#include <vector>

#include "mote/log.hpp"

namespace mote::test {

struct LogLines : std::vector<std::string> {
  LogSink sink() {
    return {[](void* user, const char* line) { static_cast<LogLines*>(user)->emplace_back(line); },
            this};
  }
};

}  // namespace mote::test
