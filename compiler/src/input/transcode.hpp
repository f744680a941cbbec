// From one encoding to another, for `decode_text` and for writing back into a file.
#pragma once

#include <string>
#include <string_view>

namespace mote::compiler {

struct Transcoded {
  std::string text;    // up to the first character that could not be converted
  bool whole = false;  // there was none, and iconv knows both encodings
};
Transcoded transcode(std::string bytes, const std::string& from, const std::string& to);

// iconv's name for the encoding that `decode_text` reads the bytes in. Empty for UTF-8.
std::string encoding_of(std::string_view bytes, const char* undeclared = "");

}  // namespace mote::compiler
