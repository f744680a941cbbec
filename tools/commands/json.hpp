// The JSON that commands print.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace mote::tools {

using Json = nlohmann::ordered_json;

// One line, with a space after each colon and comma. Bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& value) {
  std::string line;
  for (const char letter : value.dump(0, ' ', false, Json::error_handler_t::replace)) {
    if (letter != '\n' || line.back() == ',') line += letter == '\n' ? ' ' : letter;
  }
  return line;
}

inline std::string json_line(const Json& value) { return json_text(value) + '\n'; }

}  // namespace mote::tools
