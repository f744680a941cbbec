#include "tools/view/file_watch.hpp"
#include <utility>

namespace mote::tools {

FileWatch::Look FileWatch::look_at(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  return error ? Look() : Look{std::filesystem::last_write_time(path, error), bytes};
}

void FileWatch::watch(std::span<const std::filesystem::path> paths) {
  std::map<std::filesystem::path, Look> looks;
  for (const std::filesystem::path& path : paths) {
    const auto known = looks_.find(path);
    looks[path] = known != looks_.end() ? known->second : look_at(path);
  }
  looks_ = std::move(looks);
}

bool FileWatch::changed(double now) {
  constexpr double kPatience = 0.1;
  std::map<std::filesystem::path, Look> looks;
  bool unfinished = false;
  for (const auto& [path, old] : looks_) {
    const Look look = looks[path] = look_at(path);
    unfinished = unfinished || (look != old && look.bytes == 0);
  }
  if (unfinished) {
    waiting_since_ = waiting_since_.value_or(now);
    if (now - *waiting_since_ < kPatience) return false;
  }
  waiting_since_.reset();
  return std::exchange(looks_, looks) != looks;
}

}  // namespace mote::tools
