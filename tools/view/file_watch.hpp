// Notices changes to files. It goes by their paths, so a save by rename counts like any other.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>

namespace mote::tools {

class FileWatch {
 public:
  // These replace the files that are watched. One that was watched already keeps its last look.
  void watch(std::span<const std::filesystem::path> paths);

  // Whether any has changed, come or gone since the last time that this was true. A file that is
  // missing or empty may be in the middle of a save, so that counts only once it has lasted a tenth
  // of a second. `now` is in seconds.
  bool changed(double now);

 private:
  struct Look {
    std::filesystem::file_time_type written;
    std::uintmax_t bytes = 0;  // 0 if it is missing
    friend bool operator==(const Look&, const Look&) = default;
  };
  static Look look_at(const std::filesystem::path& path);

  std::map<std::filesystem::path, Look> looks_;
  std::optional<double> waiting_since_;
};

}  // namespace mote::tools
