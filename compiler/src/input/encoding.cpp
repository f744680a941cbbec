#include "compiler/src/input/encoding.hpp"

#include <iconv.h>
#include <utf8.h>

#include <iterator>
#include <pugixml.hpp>

#include "compiler/src/input/names.hpp"
#include "compiler/src/input/transcode.hpp"

namespace mote::compiler {

Transcoded transcode(std::string bytes, const std::string& from, const std::string& to) {
  constexpr std::size_t kMostGrowth = 4;
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return {};
  std::string text(kMostGrowth * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &in, &unread, &out, &room);
  iconv(converter, nullptr, nullptr, &out, &room);  // a letter may be waiting for an accent
  iconv_close(converter);
  return {text.substr(0, text.size() - room), unread == 0};
}

// By pugixml's reading of a byte order mark, a first `<` and an XML declaration.
std::string encoding_of(std::string_view bytes, const char* undeclared) {
  constexpr std::size_t kHeadBytes = 4096;
  const std::string_view head = bytes.substr(0, kHeadBytes);
  pugi::xml_document xml;
  switch (xml.load_buffer(head.data(), head.size(), pugi::parse_declaration).encoding) {
    case pugi::encoding_utf16_le: return "UTF-16LE";
    case pugi::encoding_utf16_be: return "UTF-16BE";
    case pugi::encoding_utf32_le: return "UTF-32LE";
    case pugi::encoding_utf32_be: return "UTF-32BE";
    default: break;
  }
  if (utf8::is_valid(bytes.begin(), bytes.end())) return "";
  const std::string declared = xml.first_child().attribute("encoding").as_string(undeclared);
  // Windows puts dashes and quotes where Latin-1 has control codes, whichever it says that it
  // wrote.
  return same_name(declared, "ISO-8859-1") || same_name(declared, "latin1") ? "WINDOWS-1252"
                                                                            : declared;
}

std::string decode_text(std::string_view bytes, const char* undeclared) {
  std::string text(bytes);
  if (const std::string encoding = encoding_of(bytes, undeclared); !encoding.empty()) {
    if (Transcoded read = transcode(text, encoding, "UTF-8"); read.whole)
      text = std::move(read.text);
  }
  return utf8::starts_with_bom(text.begin(), text.end()) ? text.substr(3) : text;
}

void append_utf8(std::string& text, std::uint32_t code_point) {
  utf8::append(code_point, std::back_inserter(text));
}

std::size_t utf8_length(std::string_view text) {
  for (std::size_t length = 1; length <= std::min<std::size_t>(text.size(), 4); ++length) {
    if (utf8::is_valid(text.data(), text.data() + length)) return length;
  }
  return 0;
}

std::size_t find_invalid_utf8(std::string_view text) {
  const auto invalid = utf8::find_invalid(text.begin(), text.end());
  return invalid == text.end() ? text.npos : static_cast<std::size_t>(invalid - text.begin());
}

}  // namespace mote::compiler
