// The encodings that files are saved in. Everything after reading is UTF-8.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mote::compiler {

// From UTF-16, or from Latin-1 or Windows-1252 where XML declares it. Anything else is left as it
// is, but for a byte order mark.
std::string decode_text(std::string_view bytes);

void append_utf8(std::string& text, std::uint32_t code_point);

// The bytes of the character that `text` starts with, or 0 if it is not UTF-8. It is not empty.
std::size_t utf8_length(std::string_view text);

// The offset of the first byte that is not UTF-8, or npos.
std::size_t find_invalid_utf8(std::string_view text);

constexpr bool is_utf8_tail(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

}  // namespace mote::compiler
