#include "compiler/src/syntax/source.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <utility>

#include "compiler/src/syntax/names.hpp"

namespace mote::compiler {
namespace {

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> std::uint32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if (code >> 10 == 0xD800 >> 10 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0xDC00 >> 10) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, code);
  }
  return text;
}

bool declares_latin1(std::string_view bytes) {
  if (!bytes.starts_with("<?xml")) return false;
  const std::string declaration = lower_case(bytes.substr(0, bytes.find("?>")));
  return std::ranges::any_of(
      std::array{"iso-8859-1", "latin1", "latin-1", "windows-1252"},
      [&](const char* name) { return declaration.find(name) != std::string::npos; });
}

std::string to_utf8(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), true);
  if (bytes.starts_with("<\0"sv)) return from_utf16(bytes, false);
  if (bytes.starts_with("\0<"sv)) return from_utf16(bytes, true);
  if (!declares_latin1(bytes)) return std::string(bytes);
  std::string text;
  for (const char byte : bytes) append_utf8(text, static_cast<unsigned char>(byte));
  return text;
}

}  // namespace

SourceFile::SourceFile(std::filesystem::path file_path, std::string_view bytes)
    : path(std::move(file_path)), text(to_utf8(bytes)), line_starts{0} {
  for (std::uint32_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n'))
      line_starts.push_back(at + 1);
  }
}

Location Text::at(std::size_t begin, std::size_t end) const {
  const auto in_file = [&](std::size_t byte) {
    if (!offsets.empty()) return offsets[byte];
    return location.offset + std::min(static_cast<std::uint32_t>(byte), location.length);
  };
  return {location.file, in_file(begin), in_file(end) - in_file(begin)};
}

FileContents read_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return {std::nullopt, error.message()};
  if (size > kMaxFileBytes) return {std::nullopt, "it is larger than 64 MiB"};
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    return {std::nullopt, "it is not readable"};
  }
  return {std::move(bytes), {}};
}

std::filesystem::path resolve_path(const Text& text) {
  std::string written(trim(text.value));
  std::ranges::replace(written, '\\', '/');
  const std::u8string utf8(written.begin(), written.end());
  return (text.location.file->path.parent_path() / utf8).lexically_normal();
}

void append_utf8(std::string& text, std::uint32_t code_point) {
  if (code_point < 0x80) {
    text += static_cast<char>(code_point);
    return;
  }
  const int tails = 1 + (code_point >= 0x800 ? 1 : 0) + (code_point >= 0x10000 ? 1 : 0);
  text += static_cast<char>(0xFF80U >> tails | code_point >> (6 * tails));
  for (int tail = tails - 1; tail >= 0; --tail) {
    text += static_cast<char>(0x80 | (code_point >> (6 * tail) & 0x3F));
  }
}

}  // namespace mote::compiler
