// An Effekseer project as a tree, whichever container it came in.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "importers/common/text.hpp"

namespace mote::importer::effekseer {

// A path is names with slashes between them, as in "CommonValues/Life".
struct Field {
  std::string name;
  std::string text;
  Location location;
  std::vector<Field> children;

  // Null if it is not there. Of namesakes, the last counts.
  [[nodiscard]] const Field* find(std::string_view path) const;
  Field* find(std::string_view path);

  // For migrations. Each may move the fields below this one.
  Field& make(std::string_view path);  // finds it, or adds it
  void set_default(std::string_view path, std::string_view value);
  void move(std::string_view from, std::string_view to);  // does nothing if `from` is not there
};

// Of the editor that saved a file.
struct Version {
  enum class Stage : std::uint8_t { Alpha, Beta, Candidate, Release };

  // From "1.50β6", "1.6", "1.70e" or "1.7.3.0". Any other text is the oldest.
  static Version parse(std::string_view text);

  int number = 0;  // 160 for 1.6
  Stage stage = Stage::Release;
  int step = 0;  // 6 for β6
  friend auto operator<=>(const Version&, const Version&) = default;
};

}  // namespace mote::importer::effekseer
