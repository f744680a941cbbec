// Source files, and places in them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/src/input/encoding.hpp"

namespace mote::compiler {

class SourceFile;

struct Location {
  const SourceFile* file = nullptr;
  std::uint32_t offset = 0;  // bytes
  std::uint32_t length = 0;

  // From 1. It must have a file.
  [[nodiscard]] std::uint32_t line() const;
};

class SourceFile {
 public:
  // `bytes` may be in any encoding that `decode_text` reads.
  SourceFile(std::filesystem::path file_path, std::string_view bytes);

  // As quick on one endless line as on a short one. `offset` is at most the text's size.
  [[nodiscard]] std::uint32_t characters_before(std::size_t offset) const;

  std::filesystem::path path;
  std::string text;
  std::vector<std::uint32_t> line_starts;
  // A nested file is read again for each Play or Emit of it. This has no file if it is not nested.
  Location played_at;

 private:
  static constexpr std::size_t kStride = 256;  // bytes
  std::vector<std::uint32_t> characters_at_strides_;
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

// A path that `text` gives relative to its own file. Backslashes count as slashes. Throws
// SourceError.
std::filesystem::path resolve_path(const Text& text);

}  // namespace mote::compiler
