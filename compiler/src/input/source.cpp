#include "compiler/src/input/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/input/limits.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/input/utf8_path.hpp"

namespace mote::compiler {

SourceFile::SourceFile(std::filesystem::path file_path, std::string_view bytes)
    : path(std::move(file_path)), text(decode_text(bytes)), line_starts{0} {
  std::uint32_t characters = 0;
  for (std::uint32_t at = 0; at <= text.size(); ++at) {
    if (at % kStride == 0) characters_at_strides_.push_back(characters);
    characters += is_utf8_tail(text[at]) ? 0 : 1;
    if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n'))
      line_starts.push_back(at + 1);
  }
}

std::uint32_t SourceFile::characters_before(std::size_t offset) const {
  const std::string_view rest =
      std::string_view(text).substr(offset / kStride * kStride, offset % kStride);
  return characters_at_strides_[offset / kStride] +
         static_cast<std::uint32_t>(rest.size() - std::ranges::count_if(rest, is_utf8_tail));
}

std::uint32_t Location::line() const {
  return static_cast<std::uint32_t>(std::ranges::upper_bound(file->line_starts, offset) -
                                    file->line_starts.begin());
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
  if (error == std::errc::not_supported) return {std::nullopt, "it is not a regular file"};
  if (error) return {std::nullopt, error.message()};
  if (size > kMaxFileBytes)
    return {std::nullopt, fmt::format("it is larger than {} MiB", kMaxFileBytes >> 20)};
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    return {std::nullopt, "it is not readable"};
  }
  return {std::move(bytes), {}};
}

std::filesystem::path resolve_path(const Text& text) {
  std::string written(trim(text.value));
  if (written.size() > kMaxPathBytes)
    throw SourceError(text.location, fmt::format("a path has at most {} bytes", kMaxPathBytes));
  std::ranges::replace(written, '\\', '/');

  return (text.location.file->path.parent_path() / path_from_utf8(written)).lexically_normal();
}

}  // namespace mote::compiler
