// The encodings that files are saved in. Everything after reading is UTF-8.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mote::compiler {

// From UTF-16 or UTF-32, or else, unless it is UTF-8, from what XML declares, or from `undeclared`,
// a name that iconv knows. What cannot be decoded is left as it is. A byte order mark is dropped.
std::string decode_text(std::string_view bytes, const char* undeclared = "");

// For decoded text that starts with a zero byte, or has one second.
inline constexpr std::string_view kUnmarkedTextHint =
    "it is no text, or is UTF-16 with no byte order mark; save it as UTF-8";

void append_utf8(std::string& text, std::uint32_t code_point);

// The bytes of the character that `text` starts with, or 0 if it is not UTF-8. It is not empty.
std::size_t utf8_length(std::string_view text);

// The offset of the first byte that is not UTF-8, or npos.
std::size_t find_invalid_utf8(std::string_view text);

constexpr bool is_utf8_tail(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

}  // namespace mote::compiler
