// Between paths and UTF-8. A path that is made from plain text takes the system's encoding instead.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mote {

inline std::filesystem::path path_from_utf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

// With forward slashes.
inline std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace mote
