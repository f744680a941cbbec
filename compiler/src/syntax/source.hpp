// Source files, and places in them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mote::compiler {

inline constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;

struct SourceFile {
  // Converts `bytes` to UTF-8 from UTF-16 or a declared Latin-1, and drops a byte order mark.
  SourceFile(std::filesystem::path file_path, std::string_view bytes);

  std::filesystem::path path;
  std::string text;
  std::vector<std::uint32_t> line_starts;
};

struct Location {
  const SourceFile* file = nullptr;
  std::uint32_t offset = 0;  // bytes
  std::uint32_t length = 0;

  // From 1. It must have a file.
  [[nodiscard]] std::uint32_t line() const {
    return static_cast<std::uint32_t>(std::ranges::upper_bound(file->line_starts, offset) -
                                      file->line_starts.begin());
  }
};

// An attribute's value with its entities decoded.
struct Text {
  std::string value;
  Location location;
  std::vector<std::uint32_t> offsets;  // in the file, of each byte and the end; empty if one to one

  // Where bytes `begin` to `end` of the value were written.
  [[nodiscard]] Location at(std::size_t begin, std::size_t end) const;
};

// The whole of a regular file, or the reason that it cannot be had.
struct FileContents {
  std::optional<std::string> bytes;
  std::string failure;
};
FileContents read_file(const std::filesystem::path& path);

// A path that `text` gives relative to its own file. Backslashes count as slashes.
std::filesystem::path resolve_path(const Text& text);

void append_utf8(std::string& text, std::uint32_t code_point);

constexpr bool is_utf8_tail(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

}  // namespace mote::compiler
